#include "io/web/module/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/engine/settings.hpp"
#include "io/src/scene/read_parts.hpp"
#include "io/web/module/reports.hpp"
#include "io/web/module/script.hpp"

namespace mixtide::web {
namespace {

using detail::scene::Json;
using detail::scene::json_string;
using detail::scene::Node;

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const Json* found = object.find(key);
  return found != nullptr ? *found : none;
}

int number_in(const Json& object, std::string_view key) {
  return static_cast<int>(member(object, key).number);
}

int number_of_id(std::string_view id) {
  int number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number);
  return number;
}

/// Leaves `value` empty if the key is absent.
template <class T>
void read_key(const Node& call, std::string_view key, std::optional<T>& value) {
  if (const Json* json = call.json.find(key)) read(call.child(*json), value.emplace());
}

Result<std::string> no_value(const Result<>& result) {
  if (!result) return result.error();
  return std::string("null");
}

}  // namespace

Result<> Host::open(const SceneSettings& settings, int output_rate) {
  MixerOptions options = detail::mixer_options(with_settings({}, settings));
  options.on_event = [this](const Event& event) {
    const int number = number_of(event.voice);
    tell_event(event, number);
    if (event.kind != EventKind::voice_ended) return;
    voices_.erase(number);
    numbers_.erase(event.voice.id());
  };
  library_.emplace(mixer_, settings.cache_bytes);
  auto made = detail::create_mixer(std::move(options), {.library = &*library_, .lockstep = true});
  if (!made) return made.error();
  mixer_.emplace(*std::move(made));
  return mixer_->renderer().set_output({output_rate, 2});
}

void Host::run(std::string_view& lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    if (line.empty()) return;
    const Result<Json> call = detail::scene::parse_json(line);
    detail::scene::Problems problems;
    const Result<std::string> result = detail::scene::within_memory("a call", [&]() -> Result<std::string> {
      return call ? make({*call, problems}, lines) : call.error();
    });
    const int ticket = call ? number_in(*call, "ticket") : 0;
    const int voice = call ? number_in(*call, "plays") : 0;
    if (result) {
      if (ticket != 0) tell(fmt::format(R"({{"ticket":{},"value":{}}})", ticket, *result));
    } else if (ticket != 0) {
      tell(fmt::format(R"({{"ticket":{},"error":{}}})", ticket, json_string(result.error().message())));
    } else {
      tell_event({.kind = voice != 0 ? EventKind::voice_ended : EventKind::warning,
                  .message = result.error().message(),
                  .frame = mixer_->now(),
                  .outcome = Outcome::failed,
                  .reason = Reason::invalid_option},
                 voice);
    }
  }
}

/// Gives its value as JSON.
Result<std::string> Host::make(const Node& call, std::string_view& lines) {
  if (const Json* event = call.json.find("event")) return make_event(call, {*event, call.problems});
  const std::string& name = member(call.json, "call").text;
  const auto scope = [&] { run(lines); };
  if (name == "together") {
    mixer_->together(scope);
  } else if (name == "at") {
    const auto frame = static_cast<Frames>(member(call.json, "frame").number);
    cues_.emplace(frame, std::pair(number_in(call.json, "cue"), mixer_->at(frame, scope)));
  } else if (name == "cancel") {
    const auto [first, last] = cues_.equal_range(static_cast<Frames>(member(call.json, "frame").number));
    const auto cancels = [&](const auto& cue) {
      return cue.second.first == number_in(call.json, "cue") && cue.second.second.cancel();
    };
    return std::string(std::any_of(first, last, cancels) ? "true" : "false");
  } else if (name == "mix") {
    return to_json(mixer_->mix());
  } else if (name == "voices") {
    return voices_json(*this);
  } else {
    return call.json.find("holding") != nullptr ? make_load(name, call) : make_edit(name, call);
  }
  return no_value({});
}

Result<std::string> Host::make_event(const Node& call, const Node& event) {
  const SceneEvent parsed = detail::scene::read_event(event);
  std::optional<double> start;
  read_key(call, "start", start);
  if (!call.problems.errors.empty()) return call.problems.summary();
  start_ = start ? std::optional(static_cast<Frames>(std::clamp(*start, -0x1p53, 0x1p53))) : std::nullopt;
  failure_.reset();
  // An edit of a bus that does not exist would make one.
  if (const Json* bus = call.json.find("needs"); bus == nullptr || bus_named(bus->text)) act(parsed);
  return no_value(failure_ ? *failure_ : Result<>());
}

Result<std::string> Host::make_load(std::string_view name, const Node& call) {
  const int number = number_in(call.json, "holding");
  const Storage storage =
      member(call.json, "storage").text == "compressed" ? Storage::compressed : Storage::decoded;
  if (name == "release") {
    holdings_.erase(number);
  } else if (name == "add") {
    holdings_[number].clips = {
        library_->add(member(call.json, "sound").text, member(call.json, "url").text, storage)};
  } else {
    Holding& holding = holdings_[number];
    for (const Json& sound : member(call.json, "sounds").items) {
      for (const std::string& file : files_of(sound.text))
        holding.clips.push_back(
            library_->load(file, name == "load", detail::storage_of(*mixer_, sound.text, storage)));
    }
  }
  return no_value({});
}

Result<std::string> Host::make_edit(std::string_view name, const Node& call) {
  const std::string& subject = member(call.json, "name").text;
  Over over;
  std::optional<std::size_t> amount;
  read_key(call, "over", over);
  read_key(call, "amount", amount);
  // A bus's effect is read as a mix of one bus with that effect alone.
  const Mix mix = call.json.find("mix") != nullptr
                      ? detail::scene::read_mix({member(call.json, "mix"), call.problems})
                      : Mix{};
  if (!call.problems.errors.empty()) return call.problems.summary();
  const std::size_t size = amount.value_or(0);

  if (name == "apply") return no_value(mixer_->apply(mix, over));
  if (name == "createBus") {
    const Result<Bus> made = mixer_->create_bus(subject, member(call.json, "parent").text);
    return no_value(made ? Result<>() : made.error());
  }
  if (name == "setEffect" || name == "clear") {
    const Bus bus = bus_named(subject);
    if (!bus) return *failure_;
    if (name == "setEffect") return no_value(bus.set_effect(size, mix.buses.at(0).effects->at(0), over));
    bus.clear();
  }
  if (name == "undefineSound") mixer_->undefine_sound(subject);
  if (name == "unloadAll") library_->unload_all();
  if (name == "trimCache") library_->cache.trim(size);
  if (name == "setCacheBudget") library_->cache.set_budget(size);
  return no_value({});
}

void Host::update() {
  // First, since the mixer's update makes the cache forget loads that have failed.
  for (auto& [number, holding] : holdings_) {
    if (holding.done) continue;
    const std::size_t settled = std::ranges::count_if(
        holding.clips, [](const Clip& clip) { return clip.state() != LoadState::loading; });
    holding.done = settled == holding.clips.size();
    if (std::exchange(holding.settled, settled) != settled || holding.done)
      tell(holding_json(number, holding.clips, settled));
  }
  mixer_->update();
  cues_.erase(cues_.begin(), cues_.lower_bound(mixer_->now() - mixer_->options().quantum));
}

void Host::tell_event(const Event& event, int voice) const {
  tell(event_json(event, voice, number_of(event.rival)));
}

int Host::number_of(const Voice& voice) const {
  const auto found = numbers_.find(voice.id());
  return found != numbers_.end() ? found->second : 0;
}

Voice Host::voice_named(const std::string& id) const {
  const auto found = voices_.find(number_of_id(id));
  return found != voices_.end() ? found->second : Voice();
}

std::optional<Frames> Host::start_of(std::optional<Seconds> /*start*/,
                                     std::optional<Seconds> /*late*/) const {
  return start_;
}

void Host::played(Voice voice, const std::string& id, const std::string& /*sound*/,
                  std::string_view /*bus*/) {
  voices_.emplace(number_of_id(id), voice);
  numbers_.emplace(voice.id(), number_of_id(id));
}

std::vector<std::string> Host::files_of(const std::string& sound) const {
  auto definition = mixer_->sound_definition(sound);
  return definition ? std::move(definition->files) : std::vector{sound};
}

void Host::preload(const std::string& name) {
  for (const std::string& file : files_of(name))
    library_->load(file, false, detail::storage_of(*mixer_, name, Storage::decoded));
}

void Host::unload(const std::string& name) {
  for (const std::string& file : files_of(name)) library_->unload(file);
}

}  // namespace mixtide::web
