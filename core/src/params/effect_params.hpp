// One descriptor for each built-in effect.
#pragma once

#include "core/src/params/param.hpp"

namespace mixtide::detail {

template <class Table>
struct EffectDescriptor {
  std::string_view name;  ///< Its `type` in JSON.
  int c_type;             ///< Its MIXTIDE_EFFECT_ constant.
  int weight;  ///< How much of its past it holds. Where effects swap places, the heavier keeps its state.
  double buffer_seconds;  ///< About how much sound it has memory for, its channels added up.
  Table params;           ///< Each is a field of its struct and of mixtide_effect.
};

template <class... Rows>
constexpr EffectDescriptor<std::tuple<Rows...>> effect(std::string_view name, int c_type, int weight,
                                                       double buffer_seconds, Rows... rows) {
  return {name, c_type, weight, buffer_seconds, {rows...}};
}

/// Left without a value, so that an alternative of Effect that has no descriptor fails to compile.
template <class Kind>
inline constexpr std::nullptr_t descriptor{};

/// The filter's type is `filter` in C and JSON, where `type` is the effect's.
inline constexpr auto filter_type = [](auto& holder) -> auto& {
  if constexpr (requires { holder.filter; }) {
    return holder.filter;
  } else {
    return holder.type;
  }
};

// The filter itself keeps its frequency under Nyquist, and its q within what its type takes.
template <>
inline constexpr auto descriptor<Filter> = effect(
    "filter", 0, 2, 0, row(filter_type, {"filter"}),
    row(MIXTIDE_FIELD(frequency), {"frequency", Unit::hertz, 10, unbounded, "Frequency", {20, 20000, true}}),
    row(MIXTIDE_FIELD(q), {"q", Unit::none, -40, 1000, "Q", {0.1, 31.7, true}}),
    row(MIXTIDE_FIELD(gain_db), {"gainDb", Unit::decibels, -60, 60, "Gain", {-24, 24}}));

template <>
inline constexpr auto descriptor<Reverb> =
    effect("reverb", 1, 100, 4,
           row(MIXTIDE_FIELD(seconds), {"seconds", Unit::seconds, 0.05, 60, "Length", {0.1, 20, true}}),
           row(MIXTIDE_FIELD(wet), {"wet", Unit::none, 0, 1, "Wet", {0, 1}}),
           row(MIXTIDE_FIELD(damping), {"damping", Unit::none, 0, 1, "Damping", {0, 1}}),
           row(MIXTIDE_FIELD(pre_delay), {"preDelay", Unit::seconds, 0, 1, "Pre-delay", {0, 0.25}}),
           row(MIXTIDE_FIELD(decay), {"decay", Unit::none, 0.1, 20, "Decay", {0.1, 20, true}}));

template <>
inline constexpr auto descriptor<Compressor> =
    effect("compressor", 2, 5, 0,
           row(MIXTIDE_FIELD(threshold_db), {"thresholdDb", Unit::decibels, -100, 0, "Threshold", {-80, 0}}),
           row(MIXTIDE_FIELD(ratio), {"ratio", Unit::none, 1, 1000, "Ratio", {1, 31.7, true}}),
           row(MIXTIDE_FIELD(knee_db), {"kneeDb", Unit::decibels, 0, 60, "Knee", {0, 40}}),
           row(MIXTIDE_FIELD(attack), {"attack", Unit::seconds, 0, 10, "Attack", {0.001, 1, true}}),
           row(MIXTIDE_FIELD(release), {"release", Unit::seconds, 0.001, 10, "Release", {0.01, 3.17, true}}),
           row(MIXTIDE_FIELD(makeup_db), {"makeupDb", Unit::decibels, -60, 60, "Make-up", {-24, 24}}));

template <>
inline constexpr auto descriptor<Gain> = effect(
    "gain", 3, 1, 0, row(MIXTIDE_FIELD(gain_db), {"gainDb", Unit::decibels, -144, 24, "Gain", {-48, 24}}));

template <>
inline constexpr auto descriptor<Delay> =
    effect("delay", 5, 100, 20,
           row(MIXTIDE_FIELD(time), {"time", Unit::seconds, 0.001, 10, "Time", {0.01, 10, true}}),
           row(MIXTIDE_FIELD(feedback), {"feedback", Unit::none, 0, 0.99, "Feedback", {0, 0.99}}),
           row(MIXTIDE_FIELD(wet), {"wet", Unit::none, 0, 1, "Wet", {0, 1}}));

// Its `file` is no row, since a change to it makes another effect.
template <>
inline constexpr auto descriptor<Convolution> =
    effect("convolution", 6, 100, 40, row(MIXTIDE_FIELD(wet), {"wet", Unit::none, 0, 1, "Wet", {0, 1}}),
           row(MIXTIDE_FIELD(normalize), {"normalize", Unit::none, 0, 1, "Normalize"}));

using CustomInsert = std::shared_ptr<CustomEffect>;

/// A game's own effect has no parameters of ours, and cannot be made again, so it outweighs all.
template <>
inline constexpr auto descriptor<CustomInsert> = effect("custom", 4, 2000, 0);

/// Calls `act(descriptor, values)` for the kind that `effect` holds.
template <class AnyEffect, class Act>
decltype(auto) describe(AnyEffect& effect, Act act) {
  return std::visit(
      [&](auto& values) { return act(descriptor<std::remove_cvref_t<decltype(values)>>, values); }, effect);
}

/// Calls `act(descriptor, defaults)` for each built-in kind.
template <class Act, std::size_t Index = 0>
void for_each_effect_kind(Act act) {
  if constexpr (Index < std::variant_size_v<Effect>) {
    using Kind = std::variant_alternative_t<Index, Effect>;
    if constexpr (!std::same_as<Kind, CustomInsert>) act(descriptor<Kind>, Kind{});
    for_each_effect_kind<Act, Index + 1>(act);
  }
}

inline bool is_custom(const Effect& effect) noexcept {
  return std::holds_alternative<CustomInsert>(effect);
}

/// Whether only code can make it, so that no file can hold it.
inline bool lives_in_code(const Effect& effect) noexcept {
  const auto* convolution = std::get_if<Convolution>(&effect);
  return is_custom(effect) || (convolution != nullptr && convolution->file.empty());
}

/// Whether `wanted` can take over the state of `present`, and ramp from its values.
inline bool same_kind(const Effect& wanted, const Effect& present) noexcept {
  if (is_custom(wanted) || wanted.index() != present.index()) return wanted == present;
  const auto *a = std::get_if<Convolution>(&wanted), *b = std::get_if<Convolution>(&present);
  return a == nullptr || (a->file == b->file && a->response == b->response);
}

/// Copies the parameters, and nothing that owns memory, from an effect of the same type.
inline void copy_params(Effect& to, const Effect& from) noexcept {
  describe(to, [&]<class Values>(const auto& kind, Values& values) {
    for_each_row(kind.params,
                 [&](const auto& each) { each.field(values) = each.field(*std::get_if<Values>(&from)); });
  });
}

/// Empty if it has none.
inline std::string_view id_of(const Effect& effect) noexcept {
  return std::visit(
      [](const auto& values) {
        if constexpr (requires { values.id; }) return values.id.view();
        return std::string_view();
      },
      effect);
}

/// Does nothing for a custom effect.
inline void set_id(Effect& effect, std::string_view id) noexcept {
  std::visit(
      [&](auto& values) {
        if constexpr (requires { values.id; }) values.id = id;
      },
      effect);
}

/// The place in `chain` of the effect that a target names; -1 if there is none.
inline int find_effect(const MixTarget& target, std::span<const Effect> chain) noexcept {
  const auto* id = std::get_if<std::string>(&target.effect);
  const auto* index = std::get_if<int>(&target.effect);
  const auto place = id != nullptr      ? std::ranges::find(chain, *id, id_of) - chain.begin()
                     : index != nullptr ? *index
                                        : -1;
  return place >= 0 && place < std::ssize(chain) ? static_cast<int>(place) : -1;
}

/// False for a null custom effect, for an id that is too long, and for a value that is NaN or infinite.
inline bool valid_effect(const Effect& effect) noexcept {
  if (const auto* custom = std::get_if<CustomInsert>(&effect)) return *custom != nullptr;
  if (id_of(effect).size() > EffectId::longest) return false;
  return describe(effect,
                  [](const auto& kind, const auto& values) { return all_valid(kind.params, values); });
}

inline Effect clamped_effect(Effect effect) noexcept {
  describe(effect, [](const auto& kind, auto& values) { clamp_all(kind.params, values); });
  return effect;
}

/// Sets the parameter of that index from to_number().
inline void set_number(Effect& effect, int index, double number) noexcept {
  describe(effect, [&](const auto& kind, auto& values) {
    with_row(kind.params, index, [&](const auto& each) { from_number(number, each.field(values)); });
  });
}

/// An effect's parameters, in a form that can be kept without the heap.
using EffectNumbers = std::array<double, 8>;

inline EffectNumbers numbers_of(const Effect& effect) noexcept {
  EffectNumbers numbers{};
  describe(effect, [&](const auto& kind, const auto& values) {
    static_assert(std::tuple_size_v<decltype(kind.params)> <= std::tuple_size_v<EffectNumbers>);
    for_each_numbered_row(
        kind.params, [&](const auto& each, int index) { numbers[index] = to_number(each.field(values)); });
  });
  return numbers;
}

inline void set_numbers(Effect& effect, const EffectNumbers& numbers) noexcept {
  describe(effect, [&](const auto& kind, auto& values) {
    for_each_numbered_row(
        kind.params, [&](const auto& each, int index) { from_number(numbers[index], each.field(values)); });
  });
}

}  // namespace mixtide::detail
