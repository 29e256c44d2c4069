// Starting sounds and music, calls on many voices, and sound definitions.
#include "io/src/capi/bus_mirrors.hpp"
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<PlayOptions> {
  using C = mixtide_play_options;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.bus, x.bus);
    table_fields(play_params, c, x, pair);
    pair(c.start, x.start);
  }
};

/// What C's music options have of their own.
struct TrackOptions : PlayOptions {};

template <>
struct Mirror<TrackOptions> {
  using C = mixtide_music_options;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.volume, x.volume);
    pair(c.loop, x.loop);
    pair(c.fade_in, x.fade_in);
    pair(c.cross_fade, x.cross_fade);
    pair(c.follow, x.follow);
    pair(c.start, x.start);
  }
};

template <>
struct Mirror<SoundDefinition> {
  using C = mixtide_sound_definition;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.max_instances, x.max_instances);
    pair(c.volume, x.volume);
    pair(c.pitch, x.pitch);
    pair(c.cooldown, x.cooldown);
    pair(c.intro, x.intro);
    pair(c.order, x.order);
    pair(c.playlist, x.playlist);
  }
};

template <>
struct Mirror<SoundLayer> {
  using C = mixtide_layer;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.volume, x.volume);
    pair(c.name, x.name);
    pair(c.file, x.file);
    pair(c.loop, x.loop);
  }
};

namespace {

template <class Options>
void read_options(const typename Mirror<Options>::C& c, PlayOptions& options) {
  Mirror<Options>::fields(c, options, [](const auto& from, auto& to) { read_field(from, to); });
  // Two pointers fit inside a std::function, so this allocates nothing.
  if (c.on_end != nullptr) options.on_end = [on_end = c.on_end, user = c.user] { on_end(user); };
}

std::optional<std::map<std::string, float>> read_values(const mixtide_named_value* values,
                                                        std::size_t count) {
  if (count == 0) return std::nullopt;
  std::map<std::string, float> named;
  for (const auto& [name, value] : need_array(values, count, "the array"))
    named[need(name, "a name")] = static_cast<float>(value);
  return named;
}

mixtide_named_value marker_to_c(const Marker& marker, Texts& texts) {
  return {texts.keep(marker.name), marker.time.count()};
}

MusicOptions music_options(const mixtide_music_options* given) {
  const auto c = read_struct<TrackOptions>(given);
  MusicOptions options = play_options(c.play);
  read_options<TrackOptions>(c, options);
  return options;
}

}  // namespace

PlayOptions play_options(const mixtide_play_options* given) {
  PlayOptions options;
  if (given == nullptr) return options;
  const auto c = read_struct<PlayOptions>(given);
  read_options<PlayOptions>(c, options);
  if (c.sends != nullptr || c.send_count != 0) options.sends = read_sends(c.sends, c.send_count);
  if (c.markers != nullptr) options.markers.emplace();
  for (const auto& [name, time] : need_array(c.markers, c.marker_count, "markers"))
    options.markers->push_back({need(name, "a name"), Seconds(time)});
  options.layers = read_values(c.layers, c.layer_count);
  options.parameters = read_values(c.parameters, c.parameter_count);
  return options;
}

}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

void mixtide_play_options_init(mixtide_play_options* options, size_t size) {
  init_sized(options, size, defaults<PlayOptions>());
}

mixtide_voice mixtide_play(mixtide_engine* engine, const char* sound, const mixtide_play_options* options) {
  return guard_voice([&] { return cpp(engine).play(need(sound, "sound"), play_options(options)); });
}

mixtide_voice mixtide_play_clip(mixtide_engine* engine, mixtide_clip clip,
                                const mixtide_play_options* options) {
  return guard_voice(
      [&] { return cpp(engine).play(*state(engine).handles.at<Clip>(clip), play_options(options)); });
}

void mixtide_music_options_init(mixtide_music_options* options, size_t size) {
  init_sized(options, size, defaults<TrackOptions>());
}

mixtide_voice mixtide_play_music(mixtide_engine* engine, const char* sound,
                                 const mixtide_music_options* options) {
  return guard_voice([&] { return cpp(engine).play_music(need(sound, "sound"), music_options(options)); });
}

mixtide_voice mixtide_play_music_clip(mixtide_engine* engine, mixtide_clip clip,
                                      const mixtide_music_options* options) {
  return guard_voice(
      [&] { return cpp(engine).play_music(*state(engine).handles.at<Clip>(clip), music_options(options)); });
}

mixtide_voice mixtide_get_music(mixtide_engine* engine) {
  return guard_voice([&] { return cpp(engine).music(); });
}

mixtide_result mixtide_stop_music(mixtide_engine* engine, double over) {
  return guard([&] { cpp(engine).stop_music(to_over(over)); });
}

mixtide_result mixtide_stop_all(mixtide_engine* engine, double over) {
  return guard([&] { cpp(engine).stop_all(to_over(over)); });
}

mixtide_result mixtide_pause_all(mixtide_engine* engine, double over) {
  return guard([&] { cpp(engine).pause_all(to_over(over)); });
}

mixtide_result mixtide_resume_all(mixtide_engine* engine, double over) {
  return guard([&] { cpp(engine).resume_all(to_over(over)); });
}

mixtide_result mixtide_stop_sound(mixtide_engine* engine, const char* sound, double over) {
  return guard([&] { cpp(engine).stop_sound(need(sound, "sound"), to_over(over)); });
}

mixtide_result mixtide_pause_sound(mixtide_engine* engine, const char* sound, double over) {
  return guard([&] { cpp(engine).pause_sound(need(sound, "sound"), to_over(over)); });
}

mixtide_result mixtide_resume_sound(mixtide_engine* engine, const char* sound, double over) {
  return guard([&] { cpp(engine).resume_sound(need(sound, "sound"), to_over(over)); });
}

mixtide_result mixtide_set_sound_volume(mixtide_engine* engine, const char* sound, float volume,
                                        double over) {
  return guard([&] { cpp(engine).set_sound_volume(need(sound, "sound"), volume, to_over(over)); });
}

mixtide_result mixtide_list_voices_of(mixtide_engine* engine, const char* sound, mixtide_voice* voices,
                                      size_t capacity, size_t* count) {
  const ListOutput output(voices, capacity, count);
  return guard([&] {
    output.write(cpp(engine).voices_of(need(sound, "sound")), [](Voice voice) { return voice.id(); });
  });
}

void mixtide_sound_definition_init(mixtide_sound_definition* definition, size_t size) {
  init_sized(definition, size, defaults<SoundDefinition>());
}

void mixtide_layer_init(mixtide_layer* layer, size_t size) {
  init_sized(layer, size, defaults<SoundLayer>());
}

mixtide_result mixtide_clip_list_markers(mixtide_engine* engine, mixtide_clip clip,
                                         mixtide_named_value* markers, size_t capacity, size_t* count) {
  const ListOutput output(markers, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_clip_list_markers>();
    output.write(state(engine).handles.at<Clip>(clip)->markers(),
                 [&](const Marker& marker) { return marker_to_c(marker, texts); });
  });
}

mixtide_result mixtide_define_sound(mixtide_engine* engine, const char* name,
                                    const mixtide_sound_definition* definition) {
  return guard([&] {
    const auto c = read_struct<SoundDefinition>(need(definition, "definition"));
    auto sound = to_cpp<SoundDefinition>(c);
    for (const char* file : need_array(c.files, c.file_count, "files"))
      sound.files.emplace_back(need(file, "a file"));
    sound.layers = read_list(c.layers, c.layer_count, defaults<SoundLayer>(), to_cpp<SoundLayer>);
    sound.defaults = play_options(c.defaults);
    unwrap(cpp(engine).define_sound(need(name, "name"), std::move(sound)));
  });
}

mixtide_result mixtide_undefine_sound(mixtide_engine* engine, const char* name) {
  return guard([&] { cpp(engine).undefine_sound(need(name, "name")); });
}

mixtide_result mixtide_get_sound(mixtide_engine* engine, const char* name,
                                 mixtide_sound_definition* definition, size_t size) {
  return guard([&] {
    const auto found = cpp(engine).sound_definition(need(name, "name"));
    if (!found) refuse_unknown("sound definition", name);

    thread_local std::vector<const char*> files;
    thread_local mixtide_play_options options;
    Texts& texts = fresh_texts<mixtide_get_sound>();
    files.clear();
    for (const std::string& file : found->files) files.push_back(texts.keep(file));
    write_sized(&options, sizeof options, to_c(found->defaults, texts));

    thread_local std::array<mixtide_send, limits::sends_per_voice> sends;
    for (const Send& send : found->defaults.sends)
      write_sized(&sends[options.send_count++], sizeof(mixtide_send), to_c(send, texts));
    if (found->defaults.sends) options.sends = sends.data();
    thread_local std::vector<mixtide_named_value> markers;
    thread_local std::array<mixtide_layer, limits::layers> layers;
    markers.clear();
    // So that an empty list is not null.
    markers.reserve(1);
    for (const Marker& marker : found->defaults.markers.value_or(std::vector<Marker>()))
      markers.push_back(marker_to_c(marker, texts));
    options.markers = found->defaults.markers ? markers.data() : nullptr;
    options.marker_count = markers.size();
    mixtide_sound_definition c = to_c(*found, texts);
    for (const SoundLayer& layer : found->layers)
      write_sized(&layers[c.layer_count++], sizeof(mixtide_layer), to_c(layer, texts));
    c.layers = layers.data();
    c.files = files.data();
    c.file_count = files.size();
    c.defaults = &options;
    write_sized(definition, size, c);
  });
}

mixtide_result mixtide_list_sounds(mixtide_engine* engine, const char** names, size_t capacity,
                                   size_t* count) {
  const ListOutput output(names, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_list_sounds>();
    output.write(cpp(engine).mix().sounds, [&](const auto& sound) { return texts.keep(sound.first); });
  });
}
