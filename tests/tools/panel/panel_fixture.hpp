// A game with a panel open, and a client on another thread.
#pragma once

#include <gmock/gmock.h>
#include <httplib.h>

#include <future>
#include <nlohmann/json.hpp>

#include <mixtide/panel.hpp>
#include <mixtide/scene.hpp>
#include "core/src/internal/bus_model.hpp"
#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline constexpr const char* quieten = R"({"buses": [{"name": "sfx", "volume": 0.25}]})";

struct Answer {
  int status = 0;
  std::string body{};
  httplib::Headers headers{};
};

struct Silent final : CustomEffect {
  void process(AudioBlock /*block*/) noexcept override {}
};

class PanelTest : public testing::Test {
 protected:
  PanelTest() {
    // A second of 0.5, then a second of 0.125.
    Samples steps(96000, 0.5f);
    std::fill(steps.begin() + 48000, steps.end(), 0.125f);
    write_wav(dir / "steps.wav", steps);
    open(dir.write("mix.json", R"({"sounds": {"steps": {"files": ["steps.wav"], "cooldown": 9}}})"));
  }

  void open(const std::filesystem::path& mix, PanelOptions options = {.timeout = 60s},
            EngineOptions setup = {}) {
    panel.reset();
    setup.mix = mix;
    setup.output = Output::offline;
    setup.root = dir.path();
    engine = must(Engine::open(setup));
    panel = must(Panel::open(*engine, std::move(options)));
    origin = panel->url().substr(0, panel->url().find("/?"));
    query = panel->url().substr(origin.size() + 1);
  }

  // A POST if there is a body.
  std::future<Answer> send(const std::string& target, const std::string& body = {},
                           const httplib::Headers& headers = {}) const {
    return std::async(std::launch::async, [=, address = origin] {
      httplib::Client client(address);
      client.set_read_timeout(60);
      auto got =
          body.empty() ? client.Get(target, headers) : client.Post(target, headers, body, "application/json");
      return got ? Answer{got->status, got->body, got->headers} : Answer{};
    });
  }
  Answer serve(std::future<Answer> answer) {
    while (answer.wait_for(1ms) != std::future_status::ready) engine->update();
    return answer.get();
  }
  std::string route(const std::string& name) const { return "/api/v1/" + name + query; }
  Answer call(const std::string& name, const std::string& body = {}) {
    return serve(send(route(name), body));
  }
  Json ok(const std::string& name, const std::string& body = {}) {
    const Answer answer = call(name, body);
    EXPECT_EQ(answer.status, 200) << name << ": " << answer.body;
    return Json::parse(answer.body);
  }
  Json post(const std::string& name, const Json& body = Json::object()) { return ok(name, body.dump()); }
  // As the page has it: by part, and then by name.
  Json document() {
    Json all = Json::object();
    const Json answer = ok("document");
    for (const Json& entry : answer["entries"])
      all[entry["part"].get<std::string>()][entry["name"].get<std::string>()] = entry["value"];
    return all;
  }
  // Changes some keys of an entry, as the page does.
  Answer change(const std::string& part, const std::string& name, const std::string& keys,
                const std::string& gesture = {}) {
    Json value = document()[part].value(name, Json::object());
    value.update(Json::parse(keys));
    return call("change",
                Json{{"part", part}, {"name", name}, {"value", value}, {"gesture", gesture}}.dump());
  }
  // For what the panel's own thread notices.
  Json await_state(const std::function<bool(Json&)>& reached) {
    Json state = ok("state");
    for (const auto end = std::chrono::steady_clock::now() + 60s;
         !reached(state) && std::chrono::steady_clock::now() < end;)
      state = ok("state");
    return state;
  }
  // The last left sample of a quarter of a second, with the centre pan taken out.
  double listen() {
    Samples out(2 * 12000);
    engine->render(out);
    engine->update();
    return out[out.size() - 2] * std::sqrt(2.0);
  }

  TempDir dir;
  std::optional<Engine> engine;
  std::optional<Panel> panel;
  std::string origin;
  std::string query;
};

}  // namespace mixtide::test
