// What every table of parameters is made of. A table is a tuple of rows, and code that has to treat every
// parameter walks it, so that a new row reaches all of that code or fails to compile.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <tuple>
#include <utility>

#include <mixtide/effects.hpp>
#include <mixtide/mixer_options.hpp>

#include "core/src/internal/inlining.hpp"

/// Reaches the field of this name in whichever struct it is given: a C++ one, a C one or the engine's own.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MIXTIDE_FIELD(name) [](auto& holder) -> auto& { return holder.name; }

namespace mixtide::detail {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// `gain` is an amplitude.
enum class Unit { none, gain, decibels, hertz, seconds };

/// The part of a range that the panel's slider covers.
struct Slider {
  double low = 0;
  double high = 0;
  bool logarithmic = false;
};

/// All that is known of one parameter. Its default is its field's own initialiser.
struct Param {
  std::string_view key;  ///< As JSON spells it.
  Unit unit = Unit::none;
  double low = -unbounded;
  double high = unbounded;
  std::string_view label{};  ///< For people.
  Slider slider{};
  bool ramps = true;       ///< False if a change is made at once, whatever time it is given.
  bool ranks = false;      ///< A voice's: it has a say in which voice is stolen.
  bool scaled = false;     ///< A voice's: a sound definition's value multiplies it, and is no mere default.
  bool clearable = false;  ///< A voice's: null takes it out.
  bool rare = false;  ///< A voice's: few have it, and a play that has none of these does not pay for them.
};

template <class Field>
struct Row : Param {
  Field field;
};

template <class Field>
constexpr Row<Field> row(Field field, const Param& param) {
  return {param, field};
}

// These are always inlined, so that each row's range and field are constants in the code that walks a table.

/// Calls `act(row)` for each row, in order.
template <class... Rows, class Act>
MIXTIDE_INLINE constexpr void for_each_row(const std::tuple<Rows...>& table, [[maybe_unused]] Act act) {
  (act(std::get<Rows>(table)), ...);
}

/// Calls `act(row, index)` likewise.
template <class... Rows, class Act>
MIXTIDE_INLINE constexpr void for_each_numbered_row(const std::tuple<Rows...>& table,
                                                    [[maybe_unused]] Act act) {
  [[maybe_unused]] int index = 0;
  (act(std::get<Rows>(table), index++), ...);
}

/// Calls `act(row)` for the row of that index.
template <class... Rows, class Act>
MIXTIDE_INLINE constexpr void with_row(const std::tuple<Rows...>& table, [[maybe_unused]] int wanted,
                                       [[maybe_unused]] Act act) {
  static_cast<void>(((wanted-- == 0 && (act(std::get<Rows>(table)), true)) || ...));
}

/// Calls `act.template operator()<Index>()`, for code that needs a row as a constant.
template <int Count, int Index = 0, class Act>
MIXTIDE_INLINE constexpr void with_index(int wanted, Act act) {
  if constexpr (Index < Count)
    wanted == Index ? act.template operator()<Index>() : with_index<Count, Index + 1>(wanted, act);
}

template <class Table>
constexpr bool has_key(const Table& table, std::string_view key) {
  return std::apply([&](const auto&... rows) { return ((rows.key == key) || ...); }, table);
}

template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> words(Text... text) {
  return {text...};
}

// The words for each enum, in its order.
constexpr auto names(StealPolicy /*tag*/) {
  return words("oldest", "quietest", "none");
}
constexpr auto names(Resampler /*tag*/) {
  return words("sinc", "cubic", "linear");
}
constexpr auto names(Attenuation /*tag*/) {
  return words("linear", "inverse", "exponential");
}
constexpr auto names(Speakers /*tag*/) {
  return words("stereo", "headphones", "quad", "5.1", "7.1", "automatic");
}
constexpr auto names(FadeCurve /*tag*/) {
  return words("linear", "equalPower");
}
constexpr auto names(Follow /*tag*/) {
  return words("no", "time", "beat");
}
constexpr auto names(PickOrder /*tag*/) {
  return words("random", "shuffle", "sequence");
}
constexpr auto names(Panning /*tag*/) {
  return words("offset", "direction");
}
constexpr auto names(FilterType /*tag*/) {
  return words("lowpass", "highpass", "bandpass", "notch", "allpass", "peaking", "lowshelf", "highshelf");
}

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// False for NaN, infinity, and a number that is none of its enum's.
template <class T>
constexpr bool valid(const T& value) noexcept {
  if constexpr (is_optional<T>) {
    return !value || valid(*value);
  } else if constexpr (std::same_as<T, Position>) {
    return valid(value.x) && valid(value.y) && valid(value.z);
  } else if constexpr (std::same_as<T, Cone>) {
    return valid(value.inner) && valid(value.outer) && valid(value.outer_gain);
  } else if constexpr (std::same_as<T, Seconds>) {
    return valid(value.count());
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<std::size_t>(value) < names(value).size();
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value);
  } else {
    static_assert(std::is_integral_v<T>);
    return true;
  }
}

template <class... Values>
  requires(sizeof...(Values) > 1)
constexpr bool valid(const Values&... values) noexcept {
  return (valid(values) && ...);
}

/// `value`, brought into the parameter's range.
template <class T>
MIXTIDE_INLINE constexpr T clamped(const Param& param, const T& value) noexcept {
  if constexpr (is_optional<T>) {
    return value ? T(clamped(param, *value)) : T();
  } else if constexpr (std::same_as<T, Position>) {
    return {clamped(param, value.x), clamped(param, value.y), clamped(param, value.z)};
  } else if constexpr (std::same_as<T, Cone>) {
    return {clamped(param, value.inner), clamped(param, value.outer),
            std::clamp(value.outer_gain, 0.0f, 1.0f)};
  } else if constexpr (std::same_as<T, int>) {
    return value < param.low    ? static_cast<int>(param.low)
           : value > param.high ? static_cast<int>(param.high)
                                : value;
  } else if constexpr (std::same_as<T, Seconds>) {
    return Seconds(clamped(param, value.count()));
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::min(std::max(value, static_cast<T>(param.low)), static_cast<T>(param.high));
  } else {
    return value;
  }
}

/// Whether every field of `holder` that the table lists is valid.
template <class... Rows, class Holder>
MIXTIDE_INLINE constexpr bool all_valid(const std::tuple<Rows...>& table, const Holder& holder) noexcept {
  return (valid(std::get<Rows>(table).field(holder)) && ...);
}

template <class Table, class Holder>
constexpr void clamp_all(const Table& table, Holder& holder) noexcept {
  for_each_row(table, [&](const auto& each) { each.field(holder) = clamped(each, each.field(holder)); });
}

/// Gives each empty field of `holder` the value that it has in `other`.
template <class Table, class Holder, class Other>
void fill_empty(const Table& table, Holder& holder, const Other& other) {
  for_each_row(table, [&](const auto& each) {
    if (!each.field(holder)) each.field(holder) = each.field(other);
  });
}

/// Any single value as a number, with NaN for an empty one.
template <class T>
constexpr double to_number(const T& value) noexcept {
  if constexpr (is_optional<T>) {
    return value ? to_number(*value) : std::numeric_limits<double>::quiet_NaN();
  } else if constexpr (std::same_as<T, Seconds>) {
    return value.count();
  } else {
    return static_cast<double>(value);
  }
}

/// The other way.
template <class T>
constexpr void from_number(double number, T& value) noexcept {
  if constexpr (is_optional<T>) {
    std::isnan(number) ? value.reset() : from_number(number, value.emplace());
  } else {
    value = static_cast<T>(number);
  }
}

}  // namespace mixtide::detail
