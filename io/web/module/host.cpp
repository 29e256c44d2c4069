#include "io/web/module/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/mixer_hooks.hpp"
#include "core/src/internal/sound_rules.hpp"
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

template <class Number = int>
Number number_of_id(std::string_view id) {
  Number number = 0;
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

Result<> Host::open(const SceneSettings& settings, const OutputFormat& output) {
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
  return mixer_->renderer().set_output(output);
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
    } else if (voice != 0 || !refusal_) {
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
  const std::string& name = member(call.json, "call").text;
  // A load waits for no point, and somebody may wait for it.
  if (call.json.find("holding") != nullptr) return make_load(name, call);
  if (refusal_) {
    if (name == "together" || name == "at" || name == "sync") run(lines);
    return *refusal_;
  }
  if (const Json* event = call.json.find("event")) return make_event(call, {*event, call.problems});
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
  } else if (name == "sync") {
    return make_sync(call, lines);
  } else if (name == "cancelSynced") {
    const Cue cue = mixer_->cue(number_of_id<std::uint64_t>(member(call.json, "cue").text));
    return std::string(cue.cancel() ? "true" : "false");
  } else if (name == "parameter" || name == "snapshot") {
    const std::string& input = member(call.json, "name").text;
    return number_json(name == "snapshot" ? mixer_->snapshot(input) : mixer_->parameter(input));
  } else if (name == "driven") {
    const Json* voice = call.json.find("voice");
    return driven_json(voice != nullptr ? voice_named(voice->text).driven() : mixer_->driven());
  } else if (name == "mix") {
    return to_json(mixer_->mix());
  } else if (name == "voices") {
    return voices_json(*this);
  } else {
    return make_edit(name, call);
  }
  return no_value({});
}

/// Gives the cue's id, as text.
Result<std::string> Host::make_sync(const Node& call, std::string_view& lines) {
  const std::string& reference = member(call.json, "voice").text;
  const Result<Cue> cue =
      mixer_->sync(member(call.json, "point").text, [&] { run(lines); }, voice_named(reference));
  if (cue) return json_string(std::to_string(cue->id()));
  refusal_ = cue.error();
  run(lines);
  refusal_.reset();
  return cue.error();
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
    library_->responses.erase(number);
  } else if (name == "add") {
    holdings_[number].clips = {
        library_->add(member(call.json, "sound").text, member(call.json, "url").text, storage)};
  } else if (name == "response") {
    const std::string& url = member(call.json, "sound").text;
    holdings_[number].clips = {library_->load_response(url)};
    library_->responses[number] = {url, holdings_[number].clips.front()};
  } else {
    Holding& holding = holdings_[number];
    for (const Json& sound : member(call.json, "sounds").items) {
      for (const std::string& file : files_of(sound.text))
        holding.clips.push_back(preload_file(sound.text, file, name == "load", storage));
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
  // A bus's effect is read as a mix of one bus with that effect alone, and a target as one snapshot's.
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
  if (name == "undefineParameter") mixer_->undefine_parameter(subject);
  if (name == "undefineSnapshot") mixer_->undefine_snapshot(subject);
  if (name == "unlink") mixer_->unlink(subject, mix.snapshots.begin()->second.at(0).target);
  if (name == "unloadAll") library_->cache.unload_all(*mixer_);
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
  const auto definition = mixer_->sound_definition(sound);
  if (!definition) return {sound};
  std::vector<std::string> files;
  detail::for_each_file(*definition, [&](const std::string& file) { files.push_back(file); });
  return files;
}

/// A stream holds all its file's bytes, so one that is to be ready is a compressed clip.
Clip Host::preload_file(const std::string& sound, const std::string& file, bool urgent, Storage storage) {
  const auto definition = mixer_->sound_definition(sound);
  const bool streamed = definition && definition->defaults.stream.value_or(false);
  Clip clip = library_->load(file, urgent,
                             streamed ? Storage::compressed : detail::storage_of(*mixer_, sound, storage));
  library_->cache.entry(file).preloaded |= !urgent;
  return clip;
}

void Host::preload(const std::string& name) {
  for (const std::string& file : files_of(name)) preload_file(name, file, false, Storage::decoded);
}

void Host::unload(const std::string& name) {
  for (const std::string& file : files_of(name)) library_->cache.unload(*mixer_, library_->cache.entry(file));
}

}  // namespace mixtide::web
