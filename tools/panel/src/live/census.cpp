#include "tools/panel/src/live/census.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t voices_a_step = 64;
constexpr std::chrono::seconds stays_fresh{1};
constexpr float least_gain = 1e-4f;  // Below it a voice is virtual, however much room there is.

// Tells why voices are virtual, at one moment.
class UnheardReasons {
 public:
  explicit UnheardReasons(const Mixer& mixer) : mixer_(mixer) {}
  Unheard of(const VoiceInfo& voice);

 private:
  bool silences(const std::string& bus);

  const Mixer& mixer_;
  std::map<std::string, bool> silent_;
};

bool UnheardReasons::silences(const std::string& bus) {
  if (const auto known = silent_.find(bus); known != silent_.end()) return known->second;
  const BusSettings settings = mixer_.bus(bus).settings();
  return silent_[bus] = settings.muted == true || settings.volume == 0.0f ||
                        (settings.parent && settings.sends->empty() && silences(*settings.parent));
}

Unheard UnheardReasons::of(const VoiceInfo& voice) {
  if (!voice.is_virtual || voice.state != VoiceState::playing) return Unheard::no;
  const float gain =
      voice.volume * voice.fade * (voice.gain_db == 0 ? 1 : std::pow(10.0f, voice.gain_db / 20));
  if (gain < least_gain) return Unheard::silent;
  if (gain * voice.distance_gain < least_gain) return Unheard::out_of_earshot;
  return silences(voice.bus) ? Unheard::bus_silent : Unheard::crowded_out;
}

}  // namespace

std::size_t Census::read(std::vector<ListedVoice>& voices, std::size_t count) const {
  UnheardReasons reasons(*engine_);
  std::vector<VoiceInfo> some = some_voices(*engine_, voices.size(), count);
  for (VoiceInfo& voice : some) {
    const Unheard unheard = reasons.of(voice);
    const VoiceValues values = voice_values(voice.voice).value_or(VoiceValues{});
    voices.push_back({std::move(voice), values, unheard});
  }
  return some.size();
}

std::span<const ListedVoice> Census::step() {
  const MixerStats stats = engine_->stats();
  const bool full = stats.virtual_voices > 0 && stats.mixed_voices >= engine_->options().audible_voices;
  if (!full && (std::cmp_less_equal(stats.voices, voices_a_step) || Clock::now() - asked_ > stays_fresh)) {
    round_.clear();
    return {};
  }
  if (round_.empty()) round_.reserve(stats.voices + voices_a_step);
  // A round takes at most 16 steps.
  const std::size_t count = read(round_, std::max<std::size_t>(voices_a_step, stats.voices / 16));
  if (std::cmp_less(round_.size(), stats.voices) && count > 0) return std::span(round_).last(count);
  latest_ = std::make_shared<const std::vector<ListedVoice>>(std::exchange(round_, {}));
  finished_ = Clock::now();
  return std::span(*latest_).last(count);
}

VoiceList Census::latest() {
  asked_ = Clock::now();
  const int count = engine_->stats().voices;
  if (latest_ && std::cmp_greater(count, voices_a_step) && asked_ - finished_ < stays_fresh) return latest_;
  std::vector<ListedVoice> all;
  all.reserve(count);
  read(all, count);
  finished_ = asked_;
  return latest_ = std::make_shared<const std::vector<ListedVoice>>(std::move(all));
}

std::vector<ListedVoice> fair_share(const std::vector<ListedVoice>& voices, std::size_t most) {
  std::map<VoiceId, const ListedVoice*> by_age;
  for (const ListedVoice& voice : voices) by_age[voice.info.voice.id()] = &voice;
  std::map<std::pair<std::string_view, bool>, int> turns;
  std::set<std::tuple<int, bool, bool, VoiceId>> order;
  for (const auto& [id, voice] : by_age) {
    const VoiceInfo& info = voice->info;
    order.emplace(turns[{info.sound, info.is_virtual}]++, info.loop, info.is_virtual, id);
  }
  std::vector<ListedVoice> share;
  for (auto next = order.begin(); next != order.end() && share.size() < most; ++next)
    share.push_back(*by_age.at(std::get<VoiceId>(*next)));
  return share;
}

}  // namespace mixtide::detail::panel
