// Opening and closing, rendering, the clock and the mix file.
#include "io/src/capi/engine.hpp"

#include <fmt/core.h>

#include "core/src/params/settings.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<EngineOptions> {
  using C = mixtide_engine_options;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.output, x.output);
    pair(c.mix, x.mix);
    table_fields(engine_settings, c, x, pair);
    pair(c.device, x.device);
    pair(c.buffer, x.buffer);
    pair(c.channels, x.channels);
    pair(c.thread_safe, x.thread_safe);
    pair(c.watch, x.watch);
    pair(c.root, x.root);
    pair(c.capture, x.capture);
  }
};

namespace {

class CallbackFile final : public File {
 public:
  CallbackFile(const mixtide_file_reader& reader, std::filesystem::path path)
      : reader_(reader),
        path_(std::move(path)),
        file_(reader.open(reader.user, text_of(path_).c_str(), &size_)) {}
  CallbackFile(const CallbackFile&) = delete;
  CallbackFile& operator=(const CallbackFile&) = delete;
  ~CallbackFile() override {
    if (is_open() && reader_.close != nullptr) reader_.close(reader_.user, file_);
  }

  bool is_open() const { return file_ != nullptr; }
  std::uint64_t size() const override { return size_; }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    // Spares every reader the arithmetic of the file's end.
    const std::size_t wanted = std::min<std::uint64_t>(bytes.size(), size_ - std::min(offset, size_));
    const std::int64_t count =
        wanted == 0 ? 0 : reader_.read(reader_.user, file_, offset, bytes.data(), wanted);
    if (count >= 0 && std::cmp_less_equal(count, wanted)) return static_cast<std::size_t>(count);
    return Error(ErrorCode::bad_file,
                 fmt::format("{}: the file reader failed at byte {}", text_of(path_), offset));
  }

 private:
  mixtide_file_reader reader_;
  std::filesystem::path path_;
  std::uint64_t size_ = 0;
  void* file_;
};

FileReader file_reader(const mixtide_file_reader& reader) {
  if (reader.open == nullptr || reader.read == nullptr) refuse_null("the file reader's open or read");
  return [reader](const std::filesystem::path& path) -> Result<std::unique_ptr<File>> {
    auto file = std::make_unique<CallbackFile>(reader, path);
    if (file->is_open()) return std::unique_ptr<File>(std::move(file));
    return Error(ErrorCode::not_found, fmt::format("{}: the file reader has no such file", text_of(path)));
  };
}

mixtide_engine_options default_options() {
  mixtide_engine_options options = defaults<EngineOptions>();
  options.event_capacity = MIXTIDE_UNSET;
  return options;
}

EngineOptions engine_options(const mixtide_engine_options& c) {
  if (!is_unset(c.cache_bytes) && c.cache_bytes < 0)
    refuse(MIXTIDE_ERROR_INVALID_ARGUMENT, "cache_bytes is negative");
  if (!is_unset(c.event_capacity) && c.event_capacity < 0)
    refuse(MIXTIDE_ERROR_INVALID_ARGUMENT, "event_capacity is negative");
  auto options = to_cpp<EngineOptions>(c);
  options.space = read_space(c.space);
  if (c.file_reader != nullptr)
    options.file_reader = file_reader(read_sized(c.file_reader, mixtide_file_reader{}));
  if (c.log != nullptr) {
    options.log = [log = c.log, user = c.user](std::string_view message) {
      log(user, std::string(message).c_str());
    };
  }
  return options;
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

Engine* mixtide::engine_of(mixtide_engine* engine) noexcept {
  return engine != nullptr ? &engine->engine : nullptr;
}

void mixtide_file_reader_init(mixtide_file_reader* reader, size_t size) {
  init_sized(reader, size, {});
}

void mixtide_engine_options_init(mixtide_engine_options* options, size_t size) {
  init_sized(options, size, default_options());
}

mixtide_result mixtide_open(const mixtide_engine_options* options, mixtide_engine** engine) {
  return guard([&] {
    *need(engine, "engine") = nullptr;
    const auto c = options != nullptr ? read_sized(options, default_options()) : default_options();
    Engine opened = unwrap(Engine::open(engine_options(c)));
    const bool thread_safe = opened.options().thread_safe;
    const int events =
        is_unset(c.event_capacity) ? std::max(4096, 4 * opened.options().voices) : c.event_capacity;
    std::unique_ptr<mixtide_engine> made(
        new mixtide_engine{std::move(opened), EventQueue(events), Handles(thread_safe)});
    made->subscription = made->engine.observe(
        {.on_event = [queue = &made->events](const Event& event) { queue->push(event); }});
    *engine = made.release();
  });
}

void mixtide_close(mixtide_engine* engine) {
  delete engine;
}

mixtide_result mixtide_update(mixtide_engine* engine) {
  return guard([&] { cpp(engine).update(); });
}

// The audio thread calls this, so it records no error: a thread's first use of that storage may allocate.
void mixtide_render(mixtide_engine* engine, float* samples, size_t count) {
  if (samples == nullptr) return;
  if (engine != nullptr) {
    engine->engine.render({samples, count});
  } else {
    std::fill_n(samples, count, 0.0f);
  }
}

int64_t mixtide_now(mixtide_engine* engine) {
  return guard_value(Frames{0}, [&] { return cpp(engine).now(); });
}

mixtide_result mixtide_schedule_at(mixtide_engine* engine, int64_t frame) {
  return guard([&] { cpp(engine).schedule_at(frame); });
}

mixtide_result mixtide_at(mixtide_engine* engine, int64_t frame, void (*calls)(void* user), void* user,
                          mixtide_cue* cue) {
  return guard_handle(cue, [&] {
    const Cue made = cpp(engine).at(frame, [&] { need(calls, "calls")(user); });
    if (cue != nullptr) *cue = made.id();
  });
}

mixtide_result mixtide_sync(mixtide_engine* engine, const char* point, mixtide_voice reference,
                            void (*calls)(void* user), void* user, mixtide_cue* cue) {
  return guard_handle(cue, [&] {
    const Cue made = unwrap(cpp(engine).sync(
        need(point, "point"), [&] { need(calls, "calls")(user); }, cpp(engine).voice(reference)));
    if (cue != nullptr) *cue = made.id();
  });
}

mixtide_result mixtide_together(mixtide_engine* engine, void (*calls)(void* user), void* user) {
  return guard([&] { cpp(engine).together([&] { need(calls, "calls")(user); }); });
}

mixtide_result mixtide_cue_cancel(mixtide_engine* engine, mixtide_cue cue) {
  return guard([&]() -> mixtide_result {
    if (cpp(engine).cue(cue).cancel()) return MIXTIDE_OK;
    return fail(MIXTIDE_ERROR_STALE, "the cue has been heard or cancelled");
  });
}

mixtide_result mixtide_set_speakers(mixtide_engine* engine, int32_t speakers, double over) {
  return guard([&] {
    Speakers to = Speakers::automatic;
    read_field(speakers, to);
    unwrap(cpp(engine).set_speakers(to, to_over(over)));
  });
}

mixtide_result mixtide_load_mix(mixtide_engine* engine, const char* file, double over) {
  return guard([&] { unwrap(cpp(engine).load_mix(detail::path_of(need(file, "file")), to_over(over))); });
}

mixtide_result mixtide_save_mix(mixtide_engine* engine, const char* file) {
  return guard([&] { unwrap(cpp(engine).save_mix(detail::path_of(need(file, "file")))); });
}

const char* mixtide_get_mix_file(mixtide_engine* engine) {
  return guard_value<const char*>(
      "", [&] { return fresh_texts<mixtide_get_mix_file>().keep(detail::text_of(cpp(engine).mix_file())); });
}
