// The random game's music and game state.
#include "tests/support/random_game.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {

void RandomGame::define_score() {
  const std::vector<LinkPoint> rising{{0, 0.2f}, {0.5f, 0.6f}, {0.5f, 0.8f}, {1, 1}};
  must(engine_.apply(
      {.sounds = {{"stems", {.defaults = {.bpm = 900}, .layers = {{"a", "sub/3"}, {"b", "0", 0.5f, true}}}},
                  {"list",
                   {.files = {"1", "2", "4"},
                    .defaults = {.bpm = 700},
                    .intro = "2",
                    .order = PickOrder::shuffle,
                    .playlist = true}}},
       .parameters = {{"0", {}}, {"1", {0.5f, 40ms}}},
       .links = {{"0", {.sound = "stems", .layer = "b", .key = "volume"}, rising},
                 {"0", {.sound = "set", .key = "lowpass"}, {{0, 300}, {1, 9000}}},
                 {"1", {.sound = "list", .key = "pitch"}, rising},
                 {"1", {.bus = "master", .key = "volume"}, rising},
                 {"distance", {.sound = "set", .key = "volume"}, {{0, 1}, {1000, 0.2f}}}},
       .snapshots = {
           {"0", {{{.bus = "sfx", .key = "pitch"}, 0.5f}, {{.sound = "set", .key = "pan"}, 1}}},
           {"1", {{{.bus = "music", .key = "volume"}, 0.3f}, {{.sound = "set", .key = "pan"}, -1}}}}}));
}

void RandomGame::add_music_options(PlayOptions& options, std::string_view sound) {
  if (below(2) == 0) return;
  options.bpm = maybe(between(300, 990), 2);
  options.first_beat = maybe(Seconds(between(0, 0.05f)));
  options.markers = maybe(std::vector<Marker>{{"here", Seconds(between(0, 0.1f))}});
  options.curve = maybe(FadeCurve::equal_power);
  options.follow = maybe(static_cast<Follow>(below(3)));
  if (below(4) == 0) options.parameters = {{"0", between(0, 1)}};
  if (sound == "stems") options.layers = {{"a", between(0, 1)}};
}

void RandomGame::change_state() {
  const std::string name = std::to_string(below(2));
  const float value = between(-0.2f, 1);
  const Over time = over();
  const Voice voice =
      voices_.empty() ? Voice() : voices_[voices_.size() - 1 - below(std::min<int>(voices_.size(), 8))];
  switch (below(8)) {
    case 0:
    case 1: engine_.set_parameter(name, value, time); break;
    case 2: engine_.set_snapshot(name, value, time); break;
    case 3: voice.set_parameter(name, value, time); break;
    case 4: voice.set_layer(name == "0" ? "a" : "b", value, time); break;
    case 5: engine_.bus(bus()).set_pitch(1 + value, time); break;
    case 6:
      engine_.apply({.links = {{name, {.sound = "set", .key = "gainDb"}, {{0, -12 * value}, {1, 0}}}}});
      break;
    default:
      voice.heard_position();
      voice.driven();
      engine_.driven();
  }
}

void RandomGame::synced(Calls calls) {
  const char* point = std::array{"beat", "beat", "bar", "end", "here"}[below(5)];
  const Voice reference = voices_.empty() || below(2) == 0 ? Voice() : voices_.back();
  if (const Result<Cue> cue = engine_.sync(point, calls, reference)) cues_.push_back(*cue);
}

}  // namespace mixtide::test
