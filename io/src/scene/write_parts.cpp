// Writes mixes, events and settings as JSON, on one line.
#include <fmt/core.h>

#include <cmath>

#include <mixtide/scene_json.hpp>
#include "io/src/internal/paths.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/problems.hpp"
#include "io/src/scene/schema.hpp"

namespace mixtide::detail::scene {
namespace {

// Turns values into text. The first that JSON cannot hold becomes the error.
class Writer {
 public:
  Result<std::string> result(std::string text) const {
    if (refusal_.empty()) return text;
    return Error(ErrorCode::invalid_argument, refusal_);
  }

  std::string text(bool value) { return value ? "true" : "false"; }
  std::string text(OneOf<int, std::uint64_t, std::size_t, float, double> auto value) {
    if (!std::isfinite(static_cast<double>(value))) refuse("NaN and infinity cannot be written as JSON");
    return fmt::format("{}", value);
  }
  std::string text(Seconds value) {
    if (value < Seconds(0) || value > limits::scene_time) refuse("a time must be from 0 to 7 days");
    return text(value.count());
  }
  std::string text(const std::string& value) {
    auto exact = exact_string(value);
    if (!exact) refuse(quote(value) + " is not UTF-8");
    return exact.value_or("");
  }
  std::string text(const BusName& name) { return text(std::string(name.view())); }
  std::string text(const std::same_as<std::filesystem::path> auto& path) { return text(text_of(path)); }
  std::string text(const Sends& sends) { return text(std::vector(sends.begin(), sends.end())); }
  std::string text(const EffectId& id) { return text(std::string(id.view())); }
  std::string text(const std::same_as<decltype(MixTarget::effect)> auto& effect) {
    return effect.index() == 1 ? text(std::get<int>(effect)) : text(std::get<std::string>(effect));
  }
  std::string text(LinkPoint point) { return join('[', {text(point.x), text(point.y)}); }
  std::string text(Follow follow) {
    return follow == Follow::beat ? R"("beat")" : text(follow == Follow::time);
  }
  std::string text(Range range) { return join('[', {text(range.low), text(range.high)}); }
  std::string text(Position at) {
    if (at.z == 0) return join('[', {text(at.x), text(at.y)});
    return join('[', {text(at.x), text(at.y), text(at.z)});
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  std::string text(Enum value) {
    auto index = static_cast<std::size_t>(value);
    if (index < names(value).size()) return fmt::format("\"{}\"", names(value)[index]);
    refuse("not a known value");
    return {};
  }

  template <class T>
  std::string text(const std::vector<T>& list) {
    if (std::same_as<T, DuckRule> && list.size() < 2) return list.empty() ? "null" : text(list[0]);
    std::vector<std::string> items;
    items.reserve(list.size());
    for (const T& item : list) items.push_back(text(item));
    return join('[', items);
  }

  template <class T>
  std::string text(const std::map<std::string, T>& named) {
    std::vector<std::string> items;
    for (const auto& [name, value] : named) {
      if (std::same_as<T, SoundDefinition>) owner_ = "sound " + quote(name) + ": ";
      items.push_back(text(name) + ": " + text(value));
    }
    owner_.clear();
    return join('{', items);
  }

  std::string text(const std::vector<Marker>& markers) {
    std::map<std::string, std::vector<Seconds>> times;
    for (const Marker& marker : markers) times[marker.name].push_back(marker.time);
    std::vector<std::string> items;
    for (const Marker& marker : markers) {
      if (const auto own = times.extract(marker.name))
        items.push_back(text(marker.name) + ": " +
                        (own.mapped().size() == 1 ? text(marker.time) : text(own.mapped())));
    }
    return join('{', items);
  }

  std::string text(const std::vector<SoundLayer>& layers) {
    std::vector<std::string> items;
    items.reserve(layers.size());
    for (const SoundLayer& layer : layers)
      items.push_back(text(layer.name) + ": " +
                      (layer == SoundLayer{layer.name, layer.file} ? text(layer.file) : text(layer)));
    return join('{', items);
  }

  // By value, because the lists of keys are shared with the reader and so take nothing as const.
  template <OneOf<DuckRule, Send, BusSettings, SoundDefinition, Mix, SceneSettings, Space, Cone, SoundLayer,
                  Parameter, ParameterLink, SnapshotValue>
                T>
  std::string text(T value) {
    if constexpr (std::same_as<T, BusSettings>) owner_ = "bus " + quote(value.name) + ": ";
    Object object{*this};
    keys(object, value);
    return join('{', object.members);
  }

  std::string text(Effect effect) {
    Object object{*this};
    if (is_custom(effect)) refuse("a custom effect is code, which cannot be written as JSON");
    if (lives_in_code(effect)) refuse("a convolution with no file cannot be written as JSON");
    object.needs("type",
                 describe(effect, [](const auto& kind, const auto&) { return std::string(kind.name); }));
    keys(object, effect);
    return join('{', object.members);
  }

  std::string text(SceneEvent event) {
    Object object{*this};
    object.needs("at", event.at);
    object.needs("do", std::string(verbs[event.what.index()]));
    std::visit([&](auto& what) { keys(object, what); }, event.what);
    sync_keys(object, event);
    return join('{', object.members);
  }

 private:
  struct Object {
    Writer& writer;
    std::vector<std::string> members{};

    void needs(std::string_view key, const auto& field) {
      writer.key_ = key;
      if constexpr (std::same_as<decltype(field), const std::string&>) {
        if (field.empty()) writer.refuse("the name is empty");
      }
      members.push_back(fmt::format("\"{}\": {}", key, writer.text(field)));
    }
    void operator()(std::string_view key, const auto& field) {
      if constexpr (OneOf<decltype(field), const Space&, const Sends&>) {
        if (field != std::remove_cvref_t<decltype(field)>()) needs(key, field);
      } else if constexpr (requires { field.has_value(); }) {
        if (field) needs(key, *field);
      } else if constexpr (requires { field.empty(); }) {
        if (!field.empty()) needs(key, field);
      } else {
        needs(key, field);
      }
    }
    void clamped(const Param& param, const auto& field) { (*this)(param.key, field); }
    void within(const Param& param, const auto& field) { (*this)(param.key, field); }
    void ranged(const Param& param, std::optional<float> one, std::optional<Range> range) {
      range ? (*this)(param.key, range) : (*this)(param.key, one);
    }
    void flag(std::string_view key, bool field) {
      if (field) needs(key, field);
    }
    template <class T>
    void unless(std::string_view key, const T& field, const T& usual) {
      if (field != usual) needs(key, field);
    }
    bool null(std::string_view key, bool flag) {
      if (flag) members.push_back(fmt::format("\"{}\": null", key));
      return flag;
    }
    bool null(std::string_view key, const std::vector<std::string>& nulls) {
      return null(key, std::ranges::count(nulls, key) > 0);
    }
    static bool lists(std::string_view /*key*/, const auto& items) { return items.size() != 1; }
    void refuse(std::string_view cause) { writer.refuse(cause); }
  };

  void refuse(std::string_view cause) {
    if (refusal_.empty()) refusal_ = fmt::format("{}{}: {}", owner_, key_, cause);
  }

  static std::string join(char open, const std::vector<std::string>& items) {
    std::string body;
    for (const std::string& item : items) body.append(body.empty() ? "" : ", ").append(item);
    return open + body + (open == '[' ? ']' : '}');
  }

  std::string owner_;
  std::string_view key_;
  std::string refusal_;
};

Result<std::string> one_line(const auto& value) {
  return within_memory("JSON", [&] {
    Writer writer;
    return writer.result(writer.text(value));
  });
}

}  // namespace

}  // namespace mixtide::detail::scene

namespace mixtide {

Result<std::string> to_json(const Mix& mix) {
  return detail::scene::one_line(mix);
}

Result<std::string> to_json(const SceneEvent& event) {
  return detail::scene::one_line(event);
}

Result<std::string> to_json(const SceneSettings& settings) {
  return detail::scene::one_line(settings);
}

}  // namespace mixtide
