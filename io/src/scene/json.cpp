#include "io/src/scene/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include <mixtide/limits.hpp>
#include "io/src/internal/paths.hpp"
#include "io/src/internal/utf8.hpp"

std::string mixtide::detail::valid_utf8(std::string_view bytes) {
  return nlohmann::json::parse(scene::json_string(bytes)).get<std::string>();
}

namespace mixtide::detail::scene {
namespace {

// Bounds the tree's memory. Events are not held in it, so they do not count.
constexpr std::size_t max_values = 1'000'000;

// An iterator that lets the builder see how far the parser has read, which its events do not say.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char** place;
  char operator*() const { return **place; }
  Cursor& operator++() {
    ++*place;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *place == *other.place; }
};

// The parser's complaint, in terms of what the writer of the file did.
std::string plain_cause(std::string_view complaint) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> causes{{
      {"object key - unexpected '}'", "JSON allows no trailing comma before '}'"},
      {"value - unexpected ']'", "JSON allows no trailing comma before ']'"},
      {"after backslash", "a backslash starts an escape in JSON; write paths with '/'"},
      {"must be followed by 4 hex", "a backslash starts an escape in JSON; write paths with '/'"},
      {"ill-formed UTF-8", "this is not UTF-8; save the file as UTF-8"},
      {"unexpected end of input", "the text ends before the JSON is complete"},
      {"invalid literal",
       "expected JSON: text in straight double quotes, a finite number, true, false or null"},
  }};
  complaint = complaint.substr(0, complaint.find("; last read"));
  for (const auto& [sign, cause] : causes) {
    if (complaint.find(sign) != std::string_view::npos) return std::string(cause);
  }
  auto dash = complaint.find(" - ");
  complaint.remove_prefix(dash == std::string_view::npos ? complaint.find("] ") + 2 : dash + 3);
  bool between_items = complaint.ends_with("expected '}'") || complaint.ends_with("expected ']'");
  return std::string(complaint.substr(0, 120)) + (between_items ? " or a comma" : "");
}

class Builder {
 public:
  Builder(std::string_view text, const EventSink& on_event)
      : text_(text), place_(text.data()), on_event_(on_event) {}

  Result<Json> build() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(Cursor{&place_}, Cursor{&end}, this, nlohmann::json::input_format_t::json, true,
                              true);
    // The parser takes a NUL for the end of the text.
    if (!error_ &&
        text_.find_first_not_of(std::string_view("\0 \t\r\n", 5), offset()) != std::string_view::npos) {
      fail(ErrorCode::bad_file, offset(), "a NUL byte and more text follow the JSON value");
    }
    if (error_) return *error_;
    return std::move(root_);
  }

  bool null() { return add(named({})); }
  bool boolean(bool value) { return add(named({.kind = Json::Kind::boolean, .boolean = value})); }
  bool number_integer(std::int64_t value) {
    return add(named({.kind = Json::Kind::number, .single = float(value), .number = double(value)}));
  }
  bool number_unsigned(std::uint64_t value) {
    return add(
        named({.kind = Json::Kind::number, .single = float(value), .number = double(value), .whole = value}));
  }
  bool number_float(double value, const std::string& digits) {
    // Rounding the double would round twice. The digits have the locale's decimal point, as strtof() expects.
    const float single = std::strtof(digits.c_str(), nullptr);
    return add(named({.kind = Json::Kind::number, .single = single, .number = value}));
  }
  bool string(std::string& value) {
    return add(named({.kind = Json::Kind::string, .text = std::move(value)}));
  }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::list); }
  bool end_object() { return keys_differ(open_.back()) && close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = std::move(name);
    key_end_ = offset();
    return true;
  }
  bool parse_error(std::size_t at, const std::string& /*token*/, const std::exception& error) {
    return fail(ErrorCode::bad_file, at, plain_cause(error.what()));
  }

 private:
  std::size_t offset() const { return place_ - text_.data(); }

  Json named(Json value) {
    value.key = std::exchange(key_, {});
    value.key_end = key_end_;
    return value;
  }

  bool open(Json::Kind kind) {
    if (open_.size() == limits::scene_depth) {
      return fail(ErrorCode::limit, offset(),
                  fmt::format("nested deeper than the limit of {} levels", limits::scene_depth));
    }
    open_.push_back(named({.kind = kind, .inside = offset()}));
    if (in_events()) values_outside_events_ = values_;
    return true;
  }

  bool close() {
    Json value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  bool in_events() const {
    return on_event_ && open_.size() == 2 && open_[1].kind == Json::Kind::list && open_[1].key == "events";
  }

  bool add(Json value) {
    // Only a number is ended by reading the character after it.
    value.end = offset() - (value.kind == Json::Kind::number ? 1 : 0);
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (in_events()) {
      on_event_(value);
      values_ = values_outside_events_;
      return true;
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return ++values_ <= max_values ||
           fail(ErrorCode::limit, offset(), fmt::format("past the limit of {} values", max_values));
  }

  bool keys_differ(const Json& object) {
    keys_.clear();
    for (const Json& item : object.items) keys_.emplace_back(item.key, item.key_end);
    std::sort(keys_.begin(), keys_.end());
    for (std::size_t i = 1; i < keys_.size(); ++i) {
      if (keys_[i].first != keys_[i - 1].first) continue;
      return fail(ErrorCode::bad_file, keys_[i].second,
                  fmt::format("duplicate key {}", json_string(keys_[i].first.substr(0, 80))));
    }
    return true;
  }

  bool fail(ErrorCode code, std::size_t at, std::string_view cause) {
    std::string_view before = text_.substr(0, at == 0 ? 0 : at - 1);
    auto line = std::count(before.begin(), before.end(), '\n') + 1;
    auto column = before.size() - (before.rfind('\n') + 1) + 1;
    error_ = Error(code, fmt::format("line {}, column {}: {}", line, column, cause));
    return false;
  }

  std::string_view text_;
  const char* place_;
  const EventSink& on_event_;
  Json root_;
  std::vector<Json> open_;
  std::string key_;
  std::size_t key_end_ = 0;
  std::vector<std::pair<std::string_view, std::size_t>> keys_;
  std::size_t values_ = 0;
  std::size_t values_outside_events_ = 0;
  std::optional<Error> error_;
};

}  // namespace

const Json* Json::find(std::string_view name) const {
  if (kind != Kind::object) return nullptr;
  auto found = std::find_if(items.begin(), items.end(), [&](const Json& item) { return item.key == name; });
  return found == items.end() ? nullptr : &*found;
}

Result<Json> parse_json(std::string_view text, const EventSink& on_event) {
  if (text.size() > limits::scene_bytes) {
    return Error(ErrorCode::limit,
                 fmt::format("larger than the limit of {} MiB", limits::scene_bytes >> 20U));
  }
  auto json = Builder(text, on_event).build();
  if (!json && text.substr(0, 4).find('\0') != std::string_view::npos) {
    return Error(ErrorCode::bad_file, "line 1, column 1: this is UTF-16 or binary; save the file as UTF-8");
  }
  return json;
}

std::optional<std::string> exact_string(std::string_view text) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    return std::nullopt;
  }
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<std::string> read_text(const std::filesystem::path& file, const FileReader& reader) {
  auto opened = reader ? reader(file) : open_file(file);
  if (!opened) return opened.error();
  if (!*opened) return Error(ErrorCode::not_found, text_of(file) + ": no such file");
  if ((*opened)->size() > limits::scene_bytes) {
    return Error(ErrorCode::limit, fmt::format("{}: larger than the limit of {} MiB", text_of(file),
                                               limits::scene_bytes >> 20U));
  }
  std::string text((*opened)->size(), '\0');
  auto count = (*opened)->read(0, std::as_writable_bytes(std::span(text)));
  if (!count) return count.error();
  text.resize(*count);
  return text;
}

bool is_project(const std::filesystem::path& file) {
  std::string extension = text_of(file.extension());
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return extension == ".esproject";
}

}  // namespace mixtide::detail::scene
