// Interruptions, full disks, and input that is very large.
#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/tools/cli/command_folder.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

// Sanitizers reserve terabytes of address space, and hold on to freed memory.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer) + __has_feature(thread_sanitizer) > 0;
#else
constexpr bool sanitized = false;
#endif

const Words capped = sanitized ? Words{} : Words{"prlimit", "--as=2147483648"};

std::string music_for(const std::string& seconds) {
  return R"({"duration": )" + seconds + R"(, "events": [{"do": "music", "sound": "tone.wav"}]})";
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  all.reserve(text.size() * count);
  while (count-- > 0) all += text;
  return all;
}

// A number from one of the kernel's pages about a process.
long process_figure(const Process& process, const std::string& page, const std::string& label) {
  const std::string text = read_bytes("/proc/" + std::to_string(process.id()) + "/" + page);
  const auto at = text.find(label);
  return at == std::string::npos ? 0 : std::stol(text.substr(at + label.size()));
}

bool writes(const Process& process, long bytes) {
  return eventually([&] { return process_figure(process, "io", "wchar:") >= bytes; },
                    std::chrono::minutes(2));
}

// Processor time, which other work on the machine barely moves.
double seconds_taken(const std::function<void()>& work) {
  auto used = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
  };
  const double before = used();
  work();
  return used() - before;
}

TEST(Faults, AnInterruptedCommandLeavesEveryFileAsItWas) {
  CommandFolder folder;
  folder.write("long.json", music_for("86400"));
  folder.add("long.wav", noise(8000 * 120, 1), 8000);
  folder.write("kept.ogg", "earlier");
  const auto files = folder.files();
  for (const Words& arguments :
       {Words{"render", "long.json", "-o", "kept.ogg", "--stems", "stems", "--report", "r.json"},
        Words{"convert", "long.wav", "-o", "kept.ogg", "--rate", "48000"}}) {
    for (int signal : {SIGINT, SIGTERM}) {
      Process process(CommandFolder::command(arguments), folder.options());
      ASSERT_TRUE(writes(process, 10'000));
      process.signal(signal);
      EXPECT_EQ(process.wait().status, 128 + signal);
      EXPECT_EQ(folder.files(), files);
      EXPECT_EQ(read_bytes(folder / "kept.ogg"), "earlier");
    }
  }
}

TEST(Faults, AFullDiskLeavesEveryFileAsItWas) {
  CommandFolder folder;
  folder.write("scene.json", music_for("5"));
  folder.write("kept.wav", "earlier");
  const auto files = folder.files();
  for (const Words& arguments :
       {Words{"render", "scene.json", "-o", "kept.wav", "--stems", "stems", "--report", "r.json"},
        Words{"convert", "tone.wav", "-o", "kept.wav"}}) {
    Finished run = folder.mixtide(arguments, {"prlimit", "--fsize=100000"});
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.err, HasSubstr(".wav"));
    EXPECT_EQ(folder.files(), files);
    EXPECT_EQ(read_bytes(folder / "kept.wav"), "earlier");
  }
}

TEST(Limits, AreRefusedQuicklyInLittleMemory) {
  CommandFolder folder;
  std::filesystem::resize_file(folder.write("huge.json", "{"), 3ULL << 30U);
  folder.write("deep.json", repeated("[", 1'000'000));
  folder.write("long.json", music_for("1e9"));
  folder.write("late.json", R"({"events": [{"at": 1e15, "do": "stop"}]})");
  folder.write("voices.json", R"({"voices": 2000000000})");
  folder.write("buses.json", R"({"buses": [)" + repeated(R"({"name": "a"},)", 20'000) + "{}]}");
  folder.write("effects.json", R"({"buses": [{"name": "a", "effects": [)" +
                                   repeated(R"({"type": "reverb"},)", 16) + R"({"type": "gain"}]}]})");
  std::vector<std::pair<std::string, std::string>> cases{
      {"huge.json", "256 MiB"}, {"deep.json", "32 levels"},  {"long.json", "7 days"}, {"late.json", "7 days"},
      {"voices.json", "65536"}, {"buses.json", "256 buses"}, {"effects.json", "16"}};
  if (!sanitized) {
    cases.emplace_back(folder.write("wide.json", "[" + repeated("0,", 5'000'000)), "1000000 values");
  }
  for (const auto& [file, limit] : cases) {
    Finished run =
        Process(CommandFolder::command({"render", file, "-o", "out.wav"}, capped), folder.options())
            .wait(std::chrono::seconds(30));
    EXPECT_EQ(run.status, 2) << file;
    EXPECT_THAT(run.err, HasSubstr(limit));
  }
}

TEST(Scaling, TenTimesTheEventsOrDurationTakeAboutTenTimesAsLong) {
  CommandFolder folder;
  folder.add("tick.wav", Samples(16, 0.1f));
  auto scene = [](int count, double seconds) {
    std::string events;
    std::string expectations;
    for (int i = count; i > 0; --i) {
      const double at = seconds * (i - 1) / count;
      events += fmt::format(R"({{"id": "v{}", "at": {}, "do": "play", "sound": "tick.wav"}},)", i, at);
      events += fmt::format(R"({{"id": "v{}", "at": {}, "do": "set", "pan": 1}},)", i, at);
      expectations += fmt::format(R"({{"id": "v{}", "outcome": "finished"}},)", i);
    }
    return R"({"duration": )" + std::to_string(seconds + 0.1) + R"(, "events": [)" + events +
           R"({"do": "music", "sound": "tone.wav"}], "expect": [)" + expectations +
           R"({"peakDb": [-20, 0]}]})";
  };
  auto cost = [&](int count, double seconds) {
    folder.write("scene.json", scene(count, seconds));
    return seconds_taken(
        [&] { EXPECT_EQ(folder.mixtide({"render", "scene.json", "-o", "out.wav"}, capped).status, 0); });
  };
  // Work that grew with the square would take a hundred times as long.
  const int count = sanitized ? 500 : 5000;
  const double small = cost(count, 3);
  EXPECT_LT(cost(10 * count, 3), 30 * small);
  EXPECT_LT(cost(count, 30), 30 * small);
}

TEST(Scaling, RenderMemoryDoesNotGrowWithDuration) {
  if (sanitized) GTEST_SKIP() << "a sanitizer's own memory hides the answer";
  CommandFolder folder;
  folder.write("scene.json",
               R"({"duration": 86400, "rate": 8000, "events": [{"do": "music", "sound": "tone.wav"}],
    "expect": [{"bus": "music", "lufs": [-20, 0], "maxStep": 1}]})");
  Process process(CommandFolder::command({"render", "scene.json", "-o", "out.wav", "--report", "r.json"}),
                  folder.options());
  ASSERT_TRUE(writes(process, 2'000'000));
  const long early_kib = process_figure(process, "status", "VmHWM:");
  ASSERT_TRUE(writes(process, 40'000'000));
  EXPECT_GT(early_kib, 0);
  EXPECT_LT(process_figure(process, "status", "VmHWM:"), early_kib + 1024);
}

}  // namespace
}  // namespace mixtide::test
