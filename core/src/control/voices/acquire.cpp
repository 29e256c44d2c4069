#include "core/src/control/voices/acquire.hpp"

#include "core/src/internal/sound_rules.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/sources/arrangement.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/pulled_source.hpp"
#include "core/src/sources/stream_feeder.hpp"

namespace mixtide::detail {

std::shared_ptr<Source> failed_source(Error cause) {
  auto source = std::make_shared<ClipData>();
  source->fail(std::move(cause));
  return source;
}

std::shared_ptr<Source> source_of(Control& control, Clip clip) {
  if (!clip || !Access::data(clip)->streamed()) return std::move(Access::data(clip));
  const Stream stream = control.library != nullptr ? control.library->stream_of(clip) : Stream();
  if (stream) return Access::feeder(stream)->pages();
  return failed_source({ErrorCode::invalid_argument, "only an engine can play a compressed clip"});
}

std::shared_ptr<Source> source_of(Control& control, std::shared_ptr<CustomSource> custom) {
  if (!custom) return nullptr;
  bool in_use = false;
  control.voices.for_each_of(custom.get(), [&](const Slot&) { in_use = true; });
  if (in_use)
    return failed_source({ErrorCode::invalid_argument, "the custom source still feeds another voice"});
  return std::make_shared<PulledSource>(std::move(custom), control.options.rate);
}

std::shared_ptr<Source> source_of(Control& control, std::string_view file, Holding holding) {
  if (holding.compressed) return source_of(control, control.library->compressed_clip(file));
  if (holding.streamed) {
    if (const Stream stream = control.library->stream(file)) return Access::feeder(stream)->pages();
  }
  return source_of(control, control.library->clip(file));
}

action::Recorded pick_parts(SoundTable& sounds, Sound& sound) {
  const SoundDefinition& whole = *sound.definition;
  action::Recorded picked{.parts = SoundDefinition{.intro = whole.intro, .layers = whole.layers}};
  if (whole.playlist) {
    picked.parts = {.files = whole.files, .intro = whole.intro, .order = whole.order, .playlist = true};
    picked.seed = sounds.pick_playlist(sound);
    picked.first = static_cast<int>(sound.picker.last);
  } else if (whole.layers.empty()) {
    picked.parts->files.emplace_back(sounds.pick_file(sound).name);
  }
  return picked;
}

std::shared_ptr<Source> source_of(Control& control, action::Recorded& picked, Holding holding) {
  const SoundDefinition& sound = *picked.parts;
  std::vector<Arrangement::Part> parts;
  std::shared_ptr<Source> failure;
  const std::vector<int> loaded = std::exchange(picked.loaded, {});
  for_each_file(sound, [&](const std::string& file) {
    if (failure) return;
    const auto index = static_cast<int>(parts.size());
    std::shared_ptr<Source> source = source_of(
        control, file, {holding.compressed, holding.streamed && std::ranges::count(loaded, index) == 0});
    if (source && holding.streamed && source->kind == Source::Kind::clip) picked.loaded.push_back(index);
    if (!source) source = failed_source({ErrorCode::not_found, "there is no sound '" + file + "'"});
    if (source->load_state() == LoadState::failed) failure = source;
    parts.push_back({std::move(source), file});
  });
  if (failure) {
    for (const Arrangement::Part& part : parts) part.source->detach();
    return failure;
  }

  LayerGains gains;
  for (const SoundLayer& layer : sound.layers) {
    parts[gains.layers.size()].repeats = layer.loop;
    const float volume = clamped(bus_volume, layer.volume);
    gains.layers.push_back({layer.name, volume > 0 ? volume : 1, dsp::Ramp(volume > 0 ? 1.0f : 0.0f)});
  }
  std::optional<Arrangement::Playlist> playlist;
  if (sound.playlist) {
    playlist = {sound.order, {picked.seed.value_or(0)}};
    playlist->picker.next(sound.order, sound.files.size());
    playlist->picker.last = static_cast<std::size_t>(picked.first.value_or(0)) % sound.files.size();
  }
  return std::make_shared<Arrangement>(std::move(parts), !sound.intro.empty(), std::move(gains), playlist);
}

}  // namespace mixtide::detail
