// What the worklet tells the page. src/link.js and src/status.js read it.
#pragma once

#include "io/web/module/host.hpp"

namespace mixtide::web {

/// `voice` and `rival` are the page's numbers.
std::string event_json(const Event& event, int voice, int rival);
/// How far some loads have come and, once all have settled, their clips.
std::string holding_json(int number, const std::vector<Clip>& clips, std::size_t settled);
/// Null if it is empty.
std::string number_json(std::optional<float> number);
std::string driven_json(const std::vector<Driven>& list);
/// Mixer::voices().
std::string voices_json(const Host& host);

/// All that the page's getters read, as numbers.
class Status {
 public:
  /// Also tells the buses' names, if they have changed.
  std::span<const double> take(const Host& host);

 private:
  std::vector<double> numbers_;
  std::vector<Bus> buses_;
};

}  // namespace mixtide::web
