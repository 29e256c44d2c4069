// `--speakers`, `--hrtf` and `demo --space`.
#include "tests/dsp/stereo.hpp"
#include "tests/tools/cli/command_folder.hpp"

namespace mixtide::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(SpeakerFlags, RefuseAnUnknownLayoutAndAMissingHead) {
  CommandFolder folder;
  folder.write("scene.json", R"({"events": [{"do": "play", "sound": "tone.wav", "id": "a"}]})");
  for (const Words& command : {Words{"render", "scene.json", "-o", "out.wav"}, Words{"play", "scene.json"},
                               Words{"explain", "scene.json", "--id", "a"},
                               Words{"demo", "--space", "-o", "out.wav"}, Words{"bench"}}) {
    for (const auto& [flag, value] : {std::pair("--speakers", "9.1"), std::pair("--hrtf", "nobody.sofa")}) {
      Words arguments = command;
      arguments.insert(arguments.end(), {flag, value});
      const Finished refused = folder.mixtide(arguments);
      EXPECT_EQ(refused.status, 2) << command[0];
      EXPECT_THAT(refused.err, HasSubstr(value));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "out.wav"));
}

TEST(SpaceDemo, CirclesTheListenerAndPassesThem) {
  CommandFolder folder;
  const Finished made = folder.mixtide({"demo", "--space", "--export", ".", "-o", "ears.wav"});
  ASSERT_EQ(made.status, 0) << made.err;
  const Samples ears = samples_of(folder / "ears.wav");
  const auto right_db = [&](double at) {
    return to_db(rms(between(ears, at - 0.1, at + 0.1, 1)) / rms(between(ears, at - 0.1, at + 0.1, 0)));
  };
  EXPECT_GT(right_db(2.5), 4);
  EXPECT_LT(right_db(6.5), -4);

  // Its motor of 220 Hz comes and goes at 25 m/s.
  const auto motor = [&](double at, double frequency) {
    return fit_tone(between(ears, at, at + 0.5), frequency).amplitude;
  };
  EXPECT_GT(motor(13.6, 220 * 343.0 / (343 - 25)), 5 * motor(13.6, 220));
  EXPECT_GT(motor(15.4, 220 * 343.0 / (343 + 25)), 5 * motor(15.4, 220));

  const Finished surround = folder.mixtide({"render", "space.json", "--speakers", "7.1", "-o", "room.wav"});
  EXPECT_EQ(surround.status, 0) << surround.err;
  EXPECT_THAT(surround.out, AllOf(HasSubstr("8 channels"), HasSubstr("2 expectations met")));
}

}  // namespace
}  // namespace mixtide::test
