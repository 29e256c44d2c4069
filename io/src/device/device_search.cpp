#include "io/src/device/device_search.hpp"

#include <cmath>

namespace mixtide::detail {

using namespace std::chrono_literals;

std::future<Opening> try_opening(const StreamRequest& request, const Background& background) {
  return background.run([request, background] {
    bool found = false;
    auto stream = DeviceStream::open(request, background, found);
    return Opening(std::move(stream), found);
  });
}

DeviceSearch::DeviceSearch(StreamRequest request, Background background, std::future<Opening> first)
    : request_(std::move(request)), background_(std::move(background)) {
  if (first.valid()) tries_.push_back(std::move(first));
}

std::optional<Opening> DeviceSearch::poll(Clock::time_point now) {
  for (auto each = tries_.begin(); each != tries_.end(); ++each) {
    if (each->wait_for(0s) != std::future_status::ready) continue;
    Opening opening = each->get();
    tries_.erase(each);
    latest_ = now;
    pause_ = std::min(pause_ * 3 / 2, 2000ms);
    return opening;
  }

  // A stuck try must not end the search, but it holds a thread, so each makes the next wait four times as
  // long.
  const Seconds wait = tries_.empty() ? Seconds{pause_} : server_patience * std::pow(4.0, tries_.size() - 1);
  if (now - latest_ >= wait) {
    tries_.push_back(try_opening(request_, background_));
    latest_ = now;
  }
  return std::nullopt;
}

}  // namespace mixtide::detail
