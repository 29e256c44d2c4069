#include "io/src/scene/read_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include <mixtide/scene_json.hpp>
#include "io/src/scene/schema.hpp"

namespace mixtide::detail::scene {
namespace {

using Kind = Json::Kind;

/// Something that a capture could not record.
struct Gap {
  Seconds at{0};
  std::string cause{};
};

}  // namespace

// Declared ahead of the templates that call them. Their Node argument finds them in this namespace.
static bool read(const Node& node, Effect& effect);
static bool read(const Node& node, Expectation& expectation);
static bool read(const Node& node, Gap& gap);
static bool read(const Node& node, Sends& sends);
static bool read(const Node& node, std::vector<SoundLayer>& layers);

/// Hands out an object's members by name, and reports those that nobody asked for.
class KeyReader {
 public:
  explicit KeyReader(const Node& node) : node_(node), errors_before_(node.problems.errors.size()) {
    known_.reserve(48);
  }

  const Json* take(std::string_view key) {
    known_.push_back(key);
    return node_.json.find(key);
  }
  bool operator()(std::string_view key, auto& field) {
    const Json* json = take(key);
    if (json == nullptr || (key == "parent" && json->kind == Kind::null)) return false;
    return read(node_.child(*json), field);
  }
  void needs(std::string_view key, auto& field) {
    if (!(*this)(key, field) && node_.json.find(key) == nullptr) missing_ = key;
  }
  void clamped(const Param& param, auto& field) {
    if ((*this)(param.key, field)) warn_outside(param, *node_.json.find(param.key));
  }
  void within(const Param& param, auto& field) {
    const Json* json = (*this)(param.key, field) ? node_.json.find(param.key) : nullptr;
    if (json == nullptr || !outside(param, *json)) return;
    node_.child(*json).fail(
        fmt::format("{} is outside the limit of {}..{}", json->number, param.low, param.high),
        ErrorCode::limit);
  }
  void ranged(const Param& param, std::optional<float>& one, std::optional<Range>& range) {
    const Json* json = node_.json.find(param.key);
    if (json == nullptr || json->kind == Kind::number) {
      clamped(param, one);
    } else if ((*this)(param.key, range)) {
      for (const Json& end : json->items) warn_outside(param, end);
    }
  }
  void flag(std::string_view key, bool& field) { (*this)(key, field); }
  template <class T>
  void unless(std::string_view key, T& field, const T& /*usual*/) {
    (*this)(key, field);
  }
  /// Whether the key is null, which sets the flag, or puts it on the list.
  bool null(std::string_view key, bool& flag) {
    const Json* json = node_.json.find(key);
    flag = json != nullptr && json->kind == Kind::null;
    if (flag) take(key);
    return flag;
  }
  bool null(std::string_view key, std::vector<std::string>& nulls) {
    bool found = false;
    if (null(key, found)) nulls.emplace_back(key);
    return found;
  }
  bool lists(std::string_view key, const auto& /*items*/) const { return node_.json.find(key) != nullptr; }
  void refuse(std::string_view cause) { refusal_ = cause; }

  /// Reads the key that says which of `choices` the object is.
  bool choose(std::string_view key, std::string_view kind, std::span<const std::string_view> choices,
              std::size_t& index) {
    const Json* json = take(key);
    if (json == nullptr) return node_.fail(fmt::format("{} is missing", quote(key)));
    return read_choice(node_.child(*json), kind, choices, index);
  }

  /// Reports unknown keys or, if there are none, what is missing, which a misspelt key would explain.
  bool finish(bool strict = true) const {
    for (const Json& item : node_.json.items) {
      if (std::find(known_.begin(), known_.end(), item.key) != known_.end()) continue;
      std::string cause = unknown("key", item.key, node_.problems.many() ? Names() : Names(known_));
      if (strict) {
        node_.child(item).fail(cause);
      } else {
        node_.problems.warn(node_.child(item).place(), cause);
      }
    }
    if (node_.problems.errors.size() > errors_before_) return false;
    if (!missing_.empty()) return node_.fail(fmt::format("{} is missing", quote(missing_)));
    return refusal_.empty() || node_.fail(refusal_);
  }

 private:
  using Names = std::span<const std::string_view>;

  /// A float that was written at the end of its range is inside it.
  static bool outside(const Param& param, const Json& json) {
    return json.kind == Kind::number && (json.number < param.low || json.number > param.high) &&
           json.single != static_cast<float>(clamped_number(param, json));
  }
  static double clamped_number(const Param& param, const Json& json) {
    return detail::clamped(param, json.number);
  }
  void warn_outside(const Param& param, const Json& json) const {
    if (!outside(param, json)) return;
    node_.problems.warn(
        member_place(node_.place(), param.key),
        fmt::format("{} is out of range, and counts as {}", json.number, clamped_number(param, json)));
  }

  const Node& node_;
  std::size_t errors_before_;
  std::vector<std::string_view> known_;
  std::string_view missing_;
  std::string_view refusal_;
};

static bool is_object(const Node& node) {
  return node.json.kind == Kind::object || node.expected("an object in { }");
}

template <class Enum>
  requires std::is_enum_v<Enum>
static bool read(const Node& node, Enum& value) {
  std::size_t index = 0;
  if (!read_choice(node, "value", names(value), index)) return false;
  value = static_cast<Enum>(index);
  return true;
}

template <OneOf<DuckRule, Send, BusSettings, SoundDefinition, Mix, Space, Cone, SoundLayer, Parameter,
                ParameterLink, SnapshotValue>
              Object>
static bool read(const Node& node, Object& object) {
  if (!is_object(node)) return false;
  KeyReader reader(node);
  keys(reader, object);
  if constexpr (std::same_as<Object, SoundDefinition>) {
    if (object.files.empty() && object.layers.empty()) reader.refuse(R"("files" is empty)");
    if (!object.files.empty() && !object.layers.empty())
      reader.refuse(R"(give only one of "files" and "layers")");
    if (object.playlist && !object.layers.empty())
      reader.refuse(R"(a "playlist" is of "files", and not of "layers")");
  }
  return reader.finish();
}

template <class T>
static bool read(const Node& node, std::optional<T>& value) {
  if (read(node, value.emplace())) return true;
  // A time left at 0 would make others look wrong.
  if (std::same_as<T, Seconds>) value.reset();
  return false;
}

// Items that fail stay in the list, so that later messages count as the file does.
template <class T>
static bool read(const Node& node, std::vector<T>& list) {
  if (std::same_as<T, DuckRule> && node.json.kind == Kind::null) return true;
  if ((std::same_as<T, DuckRule> && node.json.kind == Kind::object) ||
      (std::same_as<T, std::string> && node.json.kind == Kind::string)) {
    return read(node, list.emplace_back());
  }
  if (node.json.kind != Kind::list) return node.expected("a list in [ ]");
  if (std::same_as<T, BusSettings> && node.json.items.size() > limits::buses) {
    return node.fail(fmt::format("past the limit of {} buses", limits::buses), ErrorCode::limit);
  }
  bool good = true;
  for (const Json& item : node.json.items) {
    Node child = node.child(item, list.size());
    good &= read(child, list.emplace_back());
  }
  return good;
}

template <class T>
static bool read(const Node& node, std::map<std::string, T>& named) {
  if (!is_object(node)) return false;
  bool good = true;
  for (const Json& item : node.json.items) {
    const Node child = node.child(item);
    good &= read(child, named[item.key]) && (!item.key.empty() || child.fail("the name is empty"));
  }
  return good;
}

static bool read(const Node& node, std::vector<SoundLayer>& layers) {
  if (!is_object(node)) return false;
  if (node.json.items.size() > limits::layers)
    return node.fail(fmt::format("past the limit of {} layers", limits::layers), ErrorCode::limit);
  bool good = !node.json.items.empty() || node.fail("there are no layers in it");
  for (const Json& item : node.json.items) {
    const Node child = node.child(item);
    SoundLayer& layer = layers.emplace_back(SoundLayer{item.key});
    good &= (item.kind == Kind::string ? read(child, layer.file) : read(child, layer)) &&
            (!item.key.empty() || child.fail("the name is empty"));
  }
  return good;
}

// Makes `variant` hold its alternative number `index`, and reads that.
template <std::size_t at = 0, class Variant>
static void read_alternative(KeyReader& reader, std::size_t index, Variant& variant) {
  if constexpr (at < std::variant_size_v<Variant>) {
    if (index == at) return keys(reader, variant.template emplace<at>());
    read_alternative<at + 1>(reader, index, variant);
  }
}

static bool read(const Node& node, Effect& effect) {
  std::vector<std::string_view> types;
  std::vector<Effect> defaults;
  for_each_effect_kind([&](const auto& kind, const auto& values) {
    types.push_back(kind.name);
    defaults.emplace_back(values);
  });
  KeyReader reader(node);
  std::size_t type = 0;
  if (!is_object(node) || !reader.choose("type", "effect", types, type)) return false;
  effect = defaults[type];
  keys(reader, effect);
  return reader.finish();
}

static bool read(const Node& node, Sends& sends) {
  std::vector<Send> list;
  if (!read(node, list)) return false;
  sends = list;
  return list.size() <= limits::sends_per_voice ||
         node.fail(fmt::format("past the limit of {} sends for a voice", limits::sends_per_voice),
                   ErrorCode::limit);
}

static bool read(const Node& node, Expectation& expectation) {
  if (!is_object(node)) return false;
  KeyReader k(node);
  if (node.json.find("id") != nullptr || node.json.find("outcome") != nullptr) {
    constexpr auto outcomes = words("finished", "stopped", "stolen", "rejected", "failed", "playing");
    k.needs("id", expectation.id);
    std::size_t index = 0;
    if (k.choose("outcome", "outcome", outcomes, index) && outcomes[index] != "playing") {
      expectation.outcome = static_cast<Outcome>(index);
    }
    return k.finish();
  }
  k("bus", expectation.bus);
  k("from", expectation.from);
  k("to", expectation.to);
  k("rmsDb", expectation.rms_db);
  k("peakDb", expectation.peak_db);
  k("lufs", expectation.lufs);
  k("maxStep", expectation.max_step);
  if (!expectation.rms_db && !expectation.peak_db && !expectation.lufs && !expectation.max_step) {
    k.refuse(R"(expects nothing; give "rmsDb", "peakDb", "lufs" or "maxStep", or "id" and "outcome")");
  }
  if (expectation.to && *expectation.to <= expectation.from) k.refuse(R"("to" must be after "from")");
  return k.finish();
}

static bool read(const Node& node, Gap& gap) {
  if (!is_object(node)) return false;
  KeyReader k(node);
  k("at", gap.at);
  k.needs("cause", gap.cause);
  if (!k.finish()) return false;
  node.problems.warn(node.place(),
                     fmt::format("from {:.3f} s on, this differs from the run that was captured: {}",
                                 gap.at.count(), gap.cause));
  return true;
}

bool check_version(const Node& node) {
  if (!is_object(node)) return false;
  const Json* json = node.json.find("version");
  int version = format_version;
  if (json == nullptr) return true;
  if (!read(node.child(*json), version)) return false;
  if (version < 1) return node.child(*json).expected("1");
  return version <= format_version ||
         node.child(*json).fail(fmt::format("version {} needs a newer Mixtide; this one reads version {}",
                                            version, format_version));
}

void read_document(const Node& node, Scene& scene, std::string& include) {
  KeyReader k(node);
  k.take("version");
  keys(k, scene.settings);
  k("duration", scene.duration);
  k("mix", include);
  keys(k, scene.mix);
  const Json* events = k.take("events");
  if (events != nullptr && events->kind != Kind::list) node.child(*events).expected("a list in [ ]");
  k("expect", scene.expectations);
  std::vector<Gap> gaps;
  k("gaps", gaps);
  k.finish();
  int quantum = scene.settings.quantum.value_or(0);
  if (quantum > 32 && quantum < 1024 && !std::has_single_bit(static_cast<unsigned>(quantum))) {
    node.problems.add("quantum", fmt::format("{} is not a power of two", quantum));
  }
}

void read_project(const Node& node, Mix& mix) {
  const Json* features = is_object(node) ? node.json.find("features") : nullptr;
  if (features == nullptr) return;
  Node features_node = node.child(*features);
  const Json* audio = is_object(features_node) ? features->find("audio") : nullptr;
  if (audio == nullptr) return;
  Node audio_node = features_node.child(*audio);
  if (!is_object(audio_node)) return;
  KeyReader k(audio_node);
  keys(k, mix);
  k.finish(false);
}

SceneEvent read_event(const Node& node) {
  SceneEvent event{.what = action::StopMusic{}};
  if (!is_object(node)) return event;
  KeyReader k(node);
  k("at", event.at);
  std::size_t verb = 0;
  if (!k.choose("do", "verb", verbs, verb)) return event;
  read_alternative(k, verb, event.what);
  sync_keys(k, event);
  k.finish();
  return event;
}

template <class T>
static Result<T> parse_text(std::string_view text, T (*read_value)(const Node&)) {
  return within_memory("JSON", [&]() -> Result<T> {
    auto json = parse_json(text);
    if (!json) return json.error();
    Problems problems;
    T value = read_value({*json, problems});
    if (!problems.errors.empty()) return problems.summary();
    return value;
  });
}

Mix read_mix(const Node& node) {
  Mix mix;
  read(node, mix);
  return mix;
}

}  // namespace mixtide::detail::scene

namespace mixtide {

Result<Mix> parse_mix(std::string_view json) {
  return detail::scene::parse_text(json, detail::scene::read_mix);
}

Result<SceneEvent> parse_event(std::string_view json) {
  return detail::scene::parse_text(json, detail::scene::read_event);
}

}  // namespace mixtide
