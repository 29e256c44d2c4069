// Clips, loading and the cache.
#include "io/src/capi/engine.hpp"

#include "io/src/internal/paths.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<AudioFormat> {
  using C = mixtide_audio_format;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.rate, x.rate);
    pair(c.channels, x.channels);
  }
};

template <>
struct Mirror<CacheStats> {
  using C = mixtide_cache_stats;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.count, x.count);
    pair(c.bytes, x.bytes);
    pair(c.budget, x.budget);
    pair(c.evictable, x.evictable);
  }
};

AudioFormat audio_format(const mixtide_audio_format* format) {
  const auto c = read_struct<AudioFormat>(format);
  auto converted = to_cpp<AudioFormat>(c);
  LoopPoints loop;
  read_field(c.loop_start, loop.start);
  read_field(c.loop_end, loop.end);
  if (loop.end != 0) converted.loop = loop;
  return converted;
}

namespace {

template <class T>
void hand_out(mixtide_engine* engine, T object, std::uint64_t* handle) {
  if (handle != nullptr) *handle = state(engine).handles.add(std::make_shared<T>(std::move(object)));
}

mixtide_clip_info clip_info(const Clip& clip, Texts& texts) {
  // The state comes first: a clip that reads as ready or failed no longer changes.
  mixtide_clip_info info{};
  info.state = static_cast<std::int32_t>(clip.state());
  const auto error = info.state == MIXTIDE_CLIP_FAILED ? clip.error() : std::nullopt;
  info.error = error ? texts.keep(error->message()) : "";
  if (info.state != MIXTIDE_CLIP_READY) return info;

  const AudioFormat format = clip.format();
  info.rate = format.rate;
  info.channels = format.channels;
  info.loop_start = format.loop ? format.loop->start : 0;
  info.loop_end = format.loop ? format.loop->end : 0;
  info.frames = clip.frames();
  info.duration = clip.duration().count();
  info.bytes = clip.bytes();
  info.compressed = clip.compressed() ? 1 : 0;
  return info;
}

mixtide_result load_file(mixtide_engine* engine, const char* file, Storage storage, mixtide_clip* clip) {
  return guard_handle(
      clip, [&] { hand_out(engine, unwrap(cpp(engine).load(path_of(need(file, "file")), storage)), clip); });
}

mixtide_result load_bytes(mixtide_engine* engine, const char* name, const void* bytes, std::size_t count,
                          Storage storage, mixtide_clip* clip) {
  return guard_handle(clip, [&] {
    const auto file = need_array(static_cast<const std::byte*>(bytes), count, "bytes");
    hand_out(engine, unwrap(cpp(engine).load_from_memory(need(name, "name"), file, storage)), clip);
  });
}

mixtide_result start_preload(mixtide_engine* engine, const char* const* sounds, std::size_t count,
                             Storage storage, mixtide_preload* preload) {
  return guard_handle(preload, [&] {
    std::vector<std::string> names;
    for (const char* sound : need_array(sounds, count, "sounds")) names.emplace_back(need(sound, "a sound"));
    hand_out(engine, cpp(engine).preload_many(names, storage), preload);
  });
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

void mixtide_audio_format_init(mixtide_audio_format* format, size_t size) {
  init_sized(format, size, defaults<AudioFormat>());
}

mixtide_result mixtide_load(mixtide_engine* engine, const char* file, mixtide_clip* clip) {
  return load_file(engine, file, Storage::decoded, clip);
}

mixtide_result mixtide_load_compressed(mixtide_engine* engine, const char* file, mixtide_clip* clip) {
  return load_file(engine, file, Storage::compressed, clip);
}

mixtide_result mixtide_load_from_memory(mixtide_engine* engine, const char* name, const void* bytes,
                                        size_t count, mixtide_clip* clip) {
  return load_bytes(engine, name, bytes, count, Storage::decoded, clip);
}

mixtide_result mixtide_load_compressed_from_memory(mixtide_engine* engine, const char* name,
                                                   const void* bytes, size_t count, mixtide_clip* clip) {
  return load_bytes(engine, name, bytes, count, Storage::compressed, clip);
}

mixtide_result mixtide_clip_from_pcm16(mixtide_engine* engine, const int16_t* samples, size_t count,
                                       const mixtide_audio_format* format, mixtide_clip* clip) {
  return guard_handle(clip, [&] {
    need(clip, "clip");
    hand_out(engine, unwrap(Clip::from_pcm16(need_array(samples, count, "samples"), audio_format(format))),
             clip);
  });
}

mixtide_result mixtide_clip_from_samples(mixtide_engine* engine, const float* samples, size_t count,
                                         const mixtide_audio_format* format, mixtide_clip* clip) {
  return guard_handle(clip, [&] {
    need(clip, "clip");
    hand_out(engine, unwrap(Clip::from_samples(need_array(samples, count, "samples"), audio_format(format))),
             clip);
  });
}

mixtide_result mixtide_find_clip(mixtide_engine* engine, const char* name, mixtide_clip* clip) {
  return guard_handle(clip, [&] {
    Clip found = cpp(engine).find_clip(need(name, "name"));
    if (!found) refuse_unknown("cached clip", name);
    hand_out(engine, std::move(found), clip);
  });
}

mixtide_result mixtide_add_clip(mixtide_engine* engine, const char* name, mixtide_clip clip) {
  return guard([&] { cpp(engine).add_clip(need(name, "name"), *state(engine).handles.at<Clip>(clip)); });
}

mixtide_result mixtide_clip_release(mixtide_engine* engine, mixtide_clip clip) {
  return guard([&] { state(engine).handles.release<Clip>(clip); });
}

mixtide_result mixtide_clip_get_info(mixtide_engine* engine, mixtide_clip clip, mixtide_clip_info* info,
                                     size_t size) {
  return guard([&] {
    write_sized(info, size,
                clip_info(*state(engine).handles.at<Clip>(clip), fresh_texts<mixtide_clip_get_info>()));
  });
}

const float* mixtide_clip_get_samples(mixtide_engine* engine, mixtide_clip clip, int32_t channel) {
  return guard_value<const float*>(nullptr, [&] {
    const auto samples = state(engine).handles.at<Clip>(clip)->samples(channel);
    return samples.empty() ? nullptr : samples.data();
  });
}

int64_t mixtide_clip_read(mixtide_engine* engine, mixtide_clip clip, int32_t channel, int64_t first,
                          float* samples, size_t frames) {
  return guard_value(Frames{0}, [&] {
    return state(engine).handles.at<Clip>(clip)->read(channel, first, need_array(samples, frames, "samples"));
  });
}

mixtide_result mixtide_preload_start(mixtide_engine* engine, const char* const* sounds, size_t count,
                                     mixtide_preload* preload) {
  return start_preload(engine, sounds, count, Storage::decoded, preload);
}

mixtide_result mixtide_preload_start_compressed(mixtide_engine* engine, const char* const* sounds,
                                                size_t count, mixtide_preload* preload) {
  return start_preload(engine, sounds, count, Storage::compressed, preload);
}

float mixtide_preload_get_progress(mixtide_engine* engine, mixtide_preload preload) {
  return guard_value(0.0f, [&] { return state(engine).handles.at<Preload>(preload)->progress(); });
}

int32_t mixtide_preload_is_done(mixtide_engine* engine, mixtide_preload preload) {
  return guard_value(true, [&] { return state(engine).handles.at<Preload>(preload)->done(); });
}

mixtide_result mixtide_preload_wait(mixtide_engine* engine, mixtide_preload preload) {
  return guard([&] { unwrap(state(engine).handles.at<Preload>(preload)->wait()); });
}

mixtide_result mixtide_preload_list_clips(mixtide_engine* engine, mixtide_preload preload,
                                          mixtide_clip_info* clips, size_t size, size_t capacity,
                                          size_t* count) {
  const ListOutput output(clips, size, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_preload_list_clips>();
    output.write(state(engine).handles.at<Preload>(preload)->clips(),
                 [&](const Clip& clip) { return clip_info(clip, texts); });
  });
}

mixtide_result mixtide_preload_release(mixtide_engine* engine, mixtide_preload preload) {
  return guard([&] { state(engine).handles.release<Preload>(preload); });
}

mixtide_result mixtide_unload(mixtide_engine* engine, const char* sound) {
  return guard([&] { cpp(engine).unload(need(sound, "sound")); });
}

mixtide_result mixtide_unload_all(mixtide_engine* engine) {
  return guard([&] { cpp(engine).unload_all(); });
}

mixtide_result mixtide_get_cache_stats(mixtide_engine* engine, mixtide_cache_stats* stats, size_t size) {
  return guard([&] { write_sized(stats, size, to_c(cpp(engine).cache_stats())); });
}

mixtide_result mixtide_trim_cache(mixtide_engine* engine, size_t bytes) {
  return guard([&] { cpp(engine).trim_cache(bytes); });
}

mixtide_result mixtide_set_cache_budget(mixtide_engine* engine, size_t bytes) {
  return guard([&] { cpp(engine).set_cache_budget(bytes); });
}
