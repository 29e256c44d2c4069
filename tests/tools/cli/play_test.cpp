// `mixtide play` into a private JACK server.
#include <csignal>

#include "tests/io/scene/busy_scene.hpp"
#include "tests/tools/cli/command_folder.hpp"

namespace mixtide::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The recording's resolution is 2^-30.
constexpr double exact = 2e-9;

Samples from_first_sound(const Samples& samples, std::size_t count = SIZE_MAX / 2) {
  auto first = std::find_if(samples.begin(), samples.end(), [](float sample) { return sample != 0; });
  const auto start = static_cast<std::size_t>(first - samples.begin());
  return slice(samples, start, start + count);
}

class Play : public testing::Test {
 protected:
  Process start(const Words& arguments) const {
    return Process(CommandFolder::command(arguments), folder.options(server));
  }

  // How far what `arguments` play is from `wanted`. A machine too busy to post an event in time gets more
  // goes.
  double distance(const Words& arguments, const Samples& wanted, double enough = exact) const {
    double difference = 1;
    for (int attempt = 0; attempt < 4 && difference > enough; ++attempt) {
      auto heard = server.listen();
      Finished run = start(arguments).wait();
      EXPECT_EQ(run.status, 0) << run.err;
      difference = max_difference(from_first_sound(heard(), wanted.size()), wanted);
    }
    return difference;
  }

  CommandFolder folder;
  JackServer server{{.period = 1024}};
};

TEST_F(Play, EqualsRender) {
  folder.write("scene.json", busy_scene);
  ASSERT_EQ(folder.mixtide({"render", "scene.json", "-o", "out.wav"}).status, 0);
  const Samples rendered = samples_of(folder / "out.wav");
  ASSERT_NE(rendered[0], 0);
  EXPECT_LE(distance({"play", "scene.json", "--device", "system", "--buffer", "2048"}, rendered), exact);
}

TEST_F(Play, ASurroundRenderArrivesOnItsSixPorts) {
  server.start({.channels = 6, .period = 1024});
  write_wav(folder / "mono.wav", Samples(48000, 0.5f), 48000, 1);
  // A voice at each speaker's angle: -30, 30, 0, -110 and 110 degrees.
  folder.write("scene.json", R"({"duration": 0.5, "events": [
    {"do": "play", "sound": "mono.wav", "volume": 0.2, "position": [-5, 8.660254]},
    {"do": "play", "sound": "mono.wav", "volume": 0.4, "position": [5, 8.660254]},
    {"do": "play", "sound": "mono.wav", "volume": 0.6, "position": [0, 10]},
    {"do": "play", "sound": "mono.wav", "volume": 0.8, "position": [-9.396926, -3.420201]},
    {"do": "play", "sound": "mono.wav", "volume": 1.0, "position": [9.396926, -3.420201]}]})");
  ASSERT_EQ(folder.mixtide({"render", "scene.json", "-o", "out.wav", "--speakers", "5.1"}).status, 0);
  EXPECT_EQ(run({"ffprobe", "-v", "error", "-show_entries", "stream=channels,channel_layout", "-of",
                 "csv=p=0", "out.wav"},
                folder.options())
                .out,
            "6,5.1\n");

  for (const Words& arguments : {Words{"play", "out.wav", "--speakers", "5.1"},
                                 Words{"play", "scene.json", "--speakers", "automatic"}}) {
    const auto heard = server.listen();
    ASSERT_EQ(start(arguments).wait().status, 0);
    const Samples ports = heard();
    for (int port = 0; const double level : {0.1, 0.2, 0.3, 0.0, 0.4, 0.5})
      EXPECT_NEAR(peak(channel(ports, port++, 6)), level, 1e-3) << arguments[1] << ", port " << port;
  }
}

TEST_F(Play, MixesFilesAndScenesTogether) {
  folder.add("short.wav", Samples(24000, 0.125f));
  folder.write(
      "a/one.json",
      R"({"duration": 0.2, "events": [{"do": "play", "sound": "../dc.wav", "id": "a", "loop": true}]})");
  folder.write("two.json", R"({"events": [{"do": "play", "sound": "tone.wav", "id": "a", "volume": 0.25},
    {"at": 0.3, "do": "stop", "id": "a"}]})");
  const Samples wanted = folder.hear(R"({"events": [{"do": "play", "sound": "short.wav"},
    {"do": "play", "sound": "dc.wav", "id": "a"}, {"do": "play", "sound": "tone.wav", "id": "b", "volume": 0.25},
    {"at": 0.2, "do": "stop", "id": "a"}, {"at": 0.3, "do": "stop", "id": "b"}]})");
  // The voices are summed in another order.
  EXPECT_LE(distance({"play", "short.wav", "a/one.json", "two.json", "--buffer", "2048"}, wanted, 1e-6),
            1e-6);
}

TEST_F(Play, FadesOutOnCtrlC) {
  folder.write("scene.json", R"({"events": [{"do": "play", "sound": "dc.wav", "loop": true}]})");
  auto heard = server.listen();
  Process play = start({"play", "scene.json"});
  ASSERT_TRUE(eventually([&] { return peak(heard()) > 0; }));
  play.signal(SIGINT);
  EXPECT_EQ(play.wait().status, 128 + SIGINT);
  const Samples left = channel(from_first_sound(heard()), 0);
  EXPECT_EQ(left.front(), 0.5f);
  EXPECT_EQ(left.back(), 0);
  EXPECT_LT(max_step(left), 1e-4);
}

TEST_F(Play, TakesEventsFromStandardInput) {
  folder.write("audio/mix.json",
               R"({"sounds": {"hum": {"files": "../dc.wav", "volume": 0.5, "loop": true}}})");
  auto heard = server.listen();
  Process play = start({"play", "audio/mix.json", "--stdin"});
  play.send("{\"do\": \"play\", \"sound\": \"hum\", \"id\": \"h\"}\r\n\n// a note\n");
  ASSERT_TRUE(eventually([&] { return peak(heard()) > 0; }));
  EXPECT_EQ(peak(heard()), 0.25);
  play.send("{\"do\": \"stpo\"}\n{\"do\": \"stop\", \"id\": \"x\"}\n{\"do\": \"stop\", ");
  play.send("\"id\": \"h\"}\n");
  ASSERT_TRUE(eventually([&] { return play.out().ends_with('\n'); }));
  EXPECT_THAT(play.out(),
              AllOf(HasSubstr(R"("id":"h","sound":"hum","bus":"sfx")"), HasSubstr(R"("outcome":"stopped")")));

  // Once the input has closed, a loop plays to its end.
  play.send("{\"do\": \"play\", \"sound\": \"none.wav\"}\n{\"do\": \"music\", \"sound\": \"tone.wav\"}");
  Finished run = play.wait();
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out, AllOf(HasSubstr(R"("outcome":"failed")"), HasSubstr(R"("outcome":"finished")")));
  EXPECT_THAT(run.err, AllOf(HasSubstr("line 4: do: unknown verb"), HasSubstr("line 5: unknown id"),
                             HasSubstr("none.wav")));
  EXPECT_NEAR(peak(heard()), 0.4, 1e-3);
}

TEST(Devices, TheDriversPrintNothing) {
  const CommandFolder folder;
  const NoDevice machine;
  machine.configure_alsa("pcm.!default { type hw; card nowhere }\n");
  EXPECT_THAT(run(CommandFolder::command({"devices"}), folder.options(machine)).err,
              testing::Not(testing::ContainsRegex("ALSA|[Jj]ack|socket")));
}

TEST_F(Play, ListsTheServerAsADevice) {
  EXPECT_THAT(start({"devices"}).wait().out, HasSubstr("system (default)"));
  EXPECT_THAT(start({"devices", "--json"}).wait().out, HasSubstr("\"channels\": 2,\n    \"rate\": 48000"));
}

}  // namespace
}  // namespace mixtide::test
