// Random plays, stops, loads and unloads, against a model of the pool and the cache that is too plain to be
// wrong.
#include <rapidcheck.h>

#include <map>

#include "tests/support/effort.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

constexpr int files = 5;
constexpr int tick = 512;  // Frames between steps: longer than a stop's fade.
constexpr std::size_t pool = 4;
int length_of(int file) {
  return 1000 + 1500 * file;
}
std::size_t bytes_of(int file) {
  return std::size_t{8} * length_of(file);
}

struct Model {
  struct Playing {
    Voice voice;
    int file;
    int priority;
    bool loop;
    float volume;
    int born;
  };

  StealPolicy policy;
  int steal_after;
  std::size_t budget;
  int now = 0;
  std::vector<Playing> playing{};
  std::vector<int> cached{};  // Least recently used first.
  std::map<VoiceId, Outcome> ended{};

  template <class Which>
  void end(Outcome outcome, Which which) {
    std::erase_if(playing,
                  [&](const Playing& p) { return which(p) && ended.emplace(p.voice.id(), outcome).second; });
  }
  /// `busy` is a file that is held besides those playing.
  void trim(int busy = -1) {
    std::size_t bytes = 0;
    for (const int file : cached) bytes += bytes_of(file);
    std::erase_if(cached, [&](int file) {
      if (bytes <= budget || file == busy || std::ranges::count(playing, file, &Playing::file) > 0)
        return false;
      bytes -= bytes_of(file);
      return true;
    });
  }
  void use(int file) {
    const bool hit = std::erase(cached, file) > 0;
    cached.push_back(file);
    if (!hit) trim(file);
  }
  void play(const Playing& newcomer) {
    std::vector<Playing> candidates;
    std::ranges::copy_if(playing, std::back_inserter(candidates), [&](const Playing& p) {
      return p.priority < newcomer.priority ||
             (p.priority == newcomer.priority && !p.loop && now - p.born >= steal_after);
    });
    if (playing.size() == pool && (candidates.empty() || policy == StealPolicy::none)) {
      ended[newcomer.voice.id()] = Outcome::rejected;
      return;
    }
    use(newcomer.file);
    if (playing.size() == pool) {
      const Voice victim =
          std::ranges::min(candidates, {}, [&](const Playing& p) {
            return std::tuple(p.priority, p.loop, policy == StealPolicy::quietest ? p.volume : 0, p.born);
          }).voice;
      end(Outcome::stolen, [&](const Playing& p) { return p.voice == victim; });
    }
    playing.push_back(newcomer);
  }
  void pass_time() {
    now += tick;
    end(Outcome::finished, [&](const Playing& p) { return !p.loop && p.born + length_of(p.file) <= now; });
    trim();
  }
};

int pick(int count) {
  return *rc::gen::resize(100, rc::gen::inRange(0, count));
}

void take_a_step(EngineRig& rig, Model& model) {
  const int verb = pick(10), file = pick(files);
  const std::string name = std::to_string(file);
  const float volume = static_cast<float>(1 + pick(4)) / 4;
  Model::Playing* chosen = model.playing.empty() ? nullptr : &model.playing[file % model.playing.size()];
  if (verb < 6) {
    const int priority = pick(3);
    const bool loop = pick(4) == 0;
    model.play({rig.play(name, {.volume = volume, .loop = loop, .priority = priority}), file, priority, loop,
                volume, model.now});
  } else if (verb == 6 && chosen != nullptr) {
    const Voice voice = chosen->voice;
    voice.stop();
    model.end(Outcome::stopped, [&](const auto& p) { return p.voice == voice; });
  } else if (verb == 7 && chosen != nullptr) {
    chosen->voice.set_volume(chosen->volume = volume, 1ms);
  } else if (verb == 8) {
    must(rig.load(name));
    model.use(file);
  } else {
    rig.unload(name);
    std::erase(model.cached, file);
    model.end(Outcome::stopped, [&](const auto& p) { return p.file == file; });
  }
}

TEST(Model, ThePoolAndTheCacheFollowIt) {
  FaultyFiles folder;
  for (int file = 0; file < files; ++file)
    folder.add(std::to_string(file), Samples(length_of(file), 1.0f / (2 << file)));
  const auto property = [&] {
    Model model{StealPolicy(pick(3)), 1200 * pick(3), std::size_t{30000} * pick(5)};
    EngineRig rig(folder.options({.voices = pool,
                                  .steal = model.policy,
                                  .steal_after = Seconds(model.steal_after / 48000.0),
                                  .cache_bytes = model.budget}));
    for (int steps = pick(80); steps > 0; --steps) {
      take_a_step(rig, model);
      const float heard = rig.run(tick).back();
      model.pass_time();

      float level = 0;
      for (const auto& p : model.playing) level += p.volume / (2 << p.file);
      RC_ASSERT(heard == level);
      std::map<VoiceId, Outcome> ended;
      for (const Event& event : rig.events) RC_ASSERT(ended.emplace(event.voice.id(), event.outcome).second);
      RC_ASSERT(ended == model.ended);
      for (int file = 0; file < files; ++file) {
        RC_ASSERT(static_cast<bool>(rig.find_clip(std::to_string(file))) ==
                  (std::ranges::count(model.cached, file) > 0));
      }
    }
  };
  rc::detail::TestParams params;
  params.seed = 2024;
  params.maxSuccess = static_cast<int>(effort(100, 5000));
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace
}  // namespace mixtide::test
