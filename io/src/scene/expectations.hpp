// Judges a render against a scene's expectations, as the sound goes by.
#pragma once

#include <array>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <mixtide/scene_render.hpp>

namespace mixtide::detail::scene {

class Judge {
 public:
  Judge(std::vector<Expectation> expectations, int rate, int channels);

  /// Whether any expectation is about this bus.
  bool listens_to(const std::string& bus) const { return buses_.contains(bus); }
  /// Takes a bus's next interleaved frames, which start at `first`.
  void hear(const std::string& bus, Frames first, std::span<const float> samples);
  /// A message for each expectation that was not met, in the scene's order.
  std::vector<std::string> failures(const std::vector<SceneVoice>& voices);

 private:
  struct Window {
    std::size_t index;
    Frames from;
    Frames to;
    Frames heard = 0;
    double energy = 0;
    float peak = 0;
    float step = 0;
    std::array<float, limits::channels> previous{};
    std::optional<LoudnessMeter> meter{};
  };
  struct Windows {
    std::list<Window> waiting;  // In order of `from`.
    std::list<Window> open;
  };

  void measure(Window& window, std::span<const float> samples) const;
  void close(const Window& window);

  std::vector<Expectation> expectations_;
  int rate_;
  int channels_;
  std::map<std::string, Windows> buses_;
  std::multimap<std::size_t, std::string> failures_;
};

}  // namespace mixtide::detail::scene
