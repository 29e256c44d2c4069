// Copies fields between a C struct and its C++ counterpart. A pair is listed once, in a Mirror, and that one
// list gives both directions and the C defaults.
#pragma once

#include <mixtide/mixtide.h>

#include <filesystem>
#include <forward_list>
#include <string>

#include <mixtide/engine_options.hpp>

#include "core/src/params/param.hpp"
#include "io/src/capi/sized.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail::capi {

/// Specialised for each C++ struct X, with its C struct as `C` and a static `fields(c, x, pair)` that calls
/// `pair(c.field, x.field)` for each field.
template <class X>
struct Mirror;

/// Owns the text that a call gives back.
class Texts {
 public:
  const char* keep(std::string_view text) { return text.empty() ? "" : texts_.emplace_front(text).c_str(); }

 private:
  std::forward_list<std::string> texts_;
};

/// This thread's texts for one function, emptied.
template <auto Function>
Texts& fresh_texts() {
  thread_local Texts texts;
  return texts = {};
}

/// The pairs for a table's rows.
void table_fields(const auto& table, auto& c, auto& x, auto pair) {
  for_each_row(table, [&](const auto& param) { pair(param.field(c), param.field(x)); });
}

/// C's constants are the enumerators' values.
template <class Enum>
constexpr bool is_constant(std::int64_t value) {
  if constexpr (std::same_as<Enum, Output>) {
    return value >= 0 && value <= MIXTIDE_OUTPUT_OFFLINE;
  } else {
    return value >= 0 && value < std::ssize(names(Enum{}));
  }
}

/// What an empty field holds.
template <class C>
constexpr C unset() {
  if constexpr (std::is_pointer_v<C>) {
    return nullptr;
  } else if constexpr (OneOf<C, mixtide_position, mixtide_cone>) {
    return {unset<float>(), unset<float>(), unset<float>()};
  } else if constexpr (std::is_same_v<C, mixtide_range>) {
    return {unset<float>(), unset<float>()};
  } else {
    return static_cast<C>(MIXTIDE_UNSET);
  }
}

template <class C>
bool is_unset(const C& c) {
  if constexpr (std::is_same_v<C, mixtide_position>) {
    return is_unset(c.x) && is_unset(c.y) && is_unset(c.z);
  } else if constexpr (std::is_same_v<C, mixtide_cone>) {
    return is_unset(c.inner) && is_unset(c.outer) && is_unset(c.outer_gain);
  } else if constexpr (std::is_same_v<C, mixtide_range>) {
    return is_unset(c.low) && is_unset(c.high);
  } else {
    return c == unset<C>();
  }
}

/// C to C++. An empty field leaves `x` as it is.
template <class C, class X>
void read_field(const C& c, X& x) {
  if (is_unset(c)) return;
  if constexpr (is_optional<X>) {
    read_field(c, x.emplace());
  } else if constexpr (std::is_enum_v<X>) {
    if (!is_constant<X>(c)) refuse(MIXTIDE_ERROR_INVALID_ARGUMENT, "a field holds none of its constants");
    x = static_cast<X>(c);
  } else if constexpr (std::is_same_v<X, Position>) {
    read_field(c.x, x.x);
    read_field(c.y, x.y);
    read_field(c.z, x.z);
  } else if constexpr (std::is_same_v<X, Cone>) {
    read_field(c.inner, x.inner);
    read_field(c.outer, x.outer);
    read_field(c.outer_gain, x.outer_gain);
  } else if constexpr (std::is_same_v<X, Range>) {
    x = {is_unset(c.low) ? c.high : c.low, is_unset(c.high) ? c.low : c.high};
  } else if constexpr (std::is_same_v<X, std::filesystem::path>) {
    x = path_of(c);
  } else if constexpr (std::is_pointer_v<C>) {
    x = c;
  } else {
    x = static_cast<X>(c);
  }
}

/// C++ to C.
template <class C, class X>
C write_field(const X& x, Texts& texts) {
  if constexpr (is_optional<X>) {
    return x ? write_field<C>(*x, texts) : unset<C>();
  } else if constexpr (std::is_same_v<X, Position>) {
    return {x.x, x.y, x.z};
  } else if constexpr (std::is_same_v<X, Cone>) {
    return {x.inner, x.outer, x.outer_gain};
  } else if constexpr (std::is_same_v<X, Range>) {
    return {x.low, x.high};
  } else if constexpr (std::is_same_v<X, Seconds>) {
    return x.count();
  } else if constexpr (std::is_same_v<X, Voice>) {
    return x.id();
  } else if constexpr (OneOf<X, BusName, EffectId>) {
    return texts.keep(x.view());
  } else if constexpr (std::is_same_v<X, std::filesystem::path>) {
    return texts.keep(text_of(x));
  } else if constexpr (std::is_same_v<X, std::string>) {
    return texts.keep(x);
  } else {
    return static_cast<C>(x);
  }
}

/// `c` with the fields of `x`, whose text goes into `texts`.
template <class X>
auto to_c(const X& x, Texts& texts, typename Mirror<X>::C c = {}) {
  Mirror<X>::fields(c, x, [&]<class C>(C& to, const auto& from) { to = write_field<C>(from, texts); });
  return c;
}

/// The same for a struct that has no text.
template <class X>
auto to_c(const X& x) {
  Texts none;
  return to_c(x, none);
}

/// What the init function of X's counterpart sets.
template <class X>
const auto& defaults() {
  static const auto value = to_c(X{});
  return value;
}

/// Copies the fields that `c` sets into `x`.
template <class X>
void read_fields(const typename Mirror<X>::C& c, X& x) {
  Mirror<X>::fields(c, x, [](const auto& from, auto& to) { read_field(from, to); });
}

template <class X>
X to_cpp(const typename Mirror<X>::C& c) {
  X x{};
  read_fields(c, x);
  return x;
}

/// A caller's struct at this release's size. Null gives the defaults.
template <class X>
auto read_struct(const typename Mirror<X>::C* c) {
  return c != nullptr ? read_sized(c, defaults<X>()) : defaults<X>();
}

/// A caller's struct as its counterpart.
template <class X>
X from_c(const typename Mirror<X>::C* c) {
  return to_cpp<X>(read_struct<X>(c));
}

}  // namespace mixtide::detail::capi
