// The routes that read and play the engine.
#include <cmath>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/api.hpp"
#include "tools/panel/src/parameters.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

// Runs `act` inside update().
Json in_game(Link& link, const std::function<void(GameSide&)>& act) {
  link.game->mailbox.run([&] { act(*link.game); });
  return {};
}

SoundFile sound_file(const Asked& asked) {
  return {asked.text("sound"), static_cast<std::size_t>(asked.whole("file"))};
}

Json read_state(Link& link, const Asked& /*asked*/) {
  EngineState now;
  const std::vector<EntryKey> names = link.editor.state_names();
  in_game(link, [&](GameSide& game) { now = game.state(names); });
  Json state = describe_state(now);
  state.update(link.editor.status());
  if (!now.scene_problem.empty()) state["notices"].push_back(now.scene_problem);
  return state;
}

Json list_sounds(Link& link, const Asked& /*asked*/) {
  std::map<std::string, SoundDefinition> all;
  std::vector<std::string> names;
  in_game(link, [&](GameSide& game) { names = game.sound_names(); });
  // A few in each update(), and in at most 16 of those.
  const std::size_t at_once = std::max<std::size_t>(100, names.size() / 16 + 1);
  while (!names.empty()) {
    in_game(link, [&](GameSide& game) {
      for (std::size_t i = 0; i < at_once && !names.empty(); ++i, names.pop_back()) {
        if (auto sound = game.sound(names.back())) all.emplace(names.back(), *std::move(sound));
      }
    });
  }
  Json list = Json::array();
  std::set<std::string> paths;
  for (const auto& [name, sound] : all) {
    const BusName& bus = sound.defaults.bus;
    list.push_back({{"name", name}, {"bus", bus.empty() ? "sfx" : bus.view()}, {"files", sound.files}});
    for (const std::string& file : sound.files) paths.insert(text_of(link.game->root / path_of(file)));
  }
  link.editor.watch_too(std::move(paths));
  return {{"sounds", list}};
}

Json read_waveform(Link& link, const Asked& asked) {
  const SoundFile which = sound_file(asked);
  SampleSource source;
  std::string path;
  in_game(link, [&](GameSide& game) {
    source = game.samples(which);
    path = game.sound(which.sound).value_or(SoundDefinition{}).files.at(which.file);
  });
  const Waveform wave = outline(source, [&] { return link.game->mailbox.closed(); });
  Json peaks = Json::array();
  for (const float peak : wave.peaks) peaks.push_back(rounded(peak));
  return {{"path", path}, {"duration", wave.duration.count()}, {"peaks", peaks}};
}

Json play_sound(Link& link, const Asked& asked) {
  const SoundFile which = sound_file(asked);
  std::optional<Seconds> offset;
  if (asked.has("file") || asked.has("offset")) offset = Seconds(asked.amount("offset"));
  return in_game(link, [&](GameSide& game) { game.play(which, offset); });
}

Json stop_sound(Link& link, const Asked& asked) {
  const std::string sound = asked.text("sound", "");
  return in_game(link, [&](GameSide& game) { game.auditions.stop(sound); });
}

Json work_transport(Link& link, const Asked& asked) {
  const bool play = asked.flag("play");
  return in_game(link, [&](GameSide& game) { game.transport(play); });
}

Json try_value(Link& link, const Asked& asked) {
  const EntryKey key{asked.text("part"), asked.text("name")};
  const Json value = asked.json.value("value", Json());
  if (!value.is_number()) throw Refusal(Status::bad_request, R"("value" must be a number)");
  return in_game(link, [&](GameSide& game) {
    if (!state_value(*game.engine, key))
      throw Refusal(Status::not_found, "there is no parameter or snapshot " + place_of(key));
    or_refuse(set_state_value(*game.engine, key, value.get<float>()));
  });
}

Json release_bus(Link& link, const Asked& asked) {
  const std::string bus = asked.text("bus", "");
  return in_game(link, [&](GameSide& game) { game.mix.release(bus); });
}

}  // namespace

std::vector<Route> engine_routes() {
  return {
      {false, "state", {}, read_state},
      {false, "parameters", {}, [](Link&, const Asked&) { return describe_parameters(); }},
      {false, "sounds", {}, list_sounds},
      {true, "waveform", {"sound", "file"}, read_waveform},
      {true, "play", {"sound", "file", "offset"}, play_sound},
      {true, "stop", {"sound"}, stop_sound},
      {true, "transport", {"play"}, work_transport},
      {true, "try", {"part", "name", "value"}, try_value},
      {true, "release", {"bus"}, release_bus},
  };
}

}  // namespace mixtide::detail::panel
