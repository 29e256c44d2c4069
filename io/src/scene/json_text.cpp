#include "io/src/scene/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mixtide::detail::scene {
namespace {

constexpr std::size_t longest_line = 100;
constexpr std::string_view blanks = " \t\r\n";

bool holds_items(const Json& value) {
  return value.kind == Json::Kind::list || value.kind == Json::Kind::object;
}

bool breaks_line(std::string_view text) {
  return text.find_first_of("\r\n") != text.npos;
}

// Where the comments end, in a text that holds only those and white space.
std::size_t comments_end(std::string_view gap) {
  return gap.find_last_not_of(blanks) + 1;
}

// The first place from `at` that is outside comments and holds none of `skipped`.
std::size_t skip(std::string_view text, std::size_t at, std::string_view skipped) {
  for (;;) {
    at = std::min(text.find_first_not_of(skipped, at), text.size());
    if (at == text.size() || text[at] != '/') return at;
    at = text[at + 1] == '/' ? text.find_first_of("\r\n", at) : text.find("*/", at + 2) + 2;
  }
}

// An item of a list or an object, and the text around it.
struct Piece {
  std::string_view above{};  // Comments before it.
  std::string_view space{};  // Between those and it.
  std::string_view key{};    // Up to its value.
  std::string_view value{};
  std::string_view tail{};    // Up to its comma.
  std::string_view behind{};  // From there to the end of the line, if no other item stands on that.
  const Json* parsed = nullptr;
};

// The text between two brackets.
struct Layout {
  std::string_view head{};  // The rest of the opening bracket's line.
  std::vector<Piece> pieces{};
  std::string_view foot{};
};

Layout layout_of(std::string_view text, const Json& parsed) {
  Layout layout;
  std::size_t at = parsed.inside;
  const auto up_to = [&](std::size_t end) {
    const std::size_t begin = std::exchange(at, end);
    return text.substr(begin, end - begin);
  };
  const auto rest_of_line = [&] {
    const std::size_t end = skip(text, at, " \t");
    return up_to(breaks_line(text.substr(end, 1)) ? end : at);
  };
  const auto comments = [&] {
    return up_to(at + comments_end(text.substr(at, skip(text, at, blanks) - at)));
  };
  layout.head = rest_of_line();
  for (const Json& item : parsed.items) {
    Piece piece{.above = comments(), .space = up_to(skip(text, at, blanks)), .parsed = &item};
    if (parsed.kind == Json::Kind::object) piece.key = up_to(skip(text, item.key_end, ": \t\r\n"));
    piece.value = up_to(item.end);
    if (&item != &parsed.items.back()) {
      piece.tail = up_to(skip(text, at, blanks));
      ++at;
    } else if (skip(text, at, " \t") == parsed.end - 1) {
      piece.tail = comments();
    }
    piece.behind = rest_of_line();
    layout.pieces.push_back(piece);
  }
  layout.foot = up_to(parsed.end - 1);
  return layout;
}

// The white space that starts the first indented line.
std::string_view indent_of(std::string_view text) {
  for (auto line = text.find('\n'); line != text.npos; line = text.find('\n', line + 1)) {
    const auto first = text.find_first_not_of(" \t", line + 1);
    if (first == text.npos) break;
    if (first > line + 1 && text[first] == '"') return text.substr(line + 1, first - line - 1);
  }
  return "  ";
}

// A `line` is the line break and the indentation of the line that a value starts on; empty to break no line.
class Rewriter {
 public:
  Rewriter(std::string_view text, const Json& parsed) : text_(text), indent_(indent_of(text)) {
    index(parsed);
  }

  std::string print(const Json& value, const std::string& line) const {
    if (value.inside > 0 && holders_.contains(value.inside))
      return edit(*holders_.at(value.inside), value, line);
    if (value.kind == Json::Kind::null) return "null";
    if (value.kind == Json::Kind::boolean) return value.boolean ? "true" : "false";
    if (value.kind == Json::Kind::number) return fmt::format("{}", value.number);
    if (value.kind == Json::Kind::string) return json_string(value.text);
    return edit({}, value, line);
  }

 private:
  void index(const Json& parsed) {
    if (holds_items(parsed)) holders_[parsed.inside] = &parsed;
    for (const Json& item : parsed.items) index(item);
  }

  std::string print_item(const Json& holder, const Json& item, const Piece& old,
                         const std::string& line) const {
    std::string key(old.key);
    if (holder.kind == Json::Kind::object && (old.parsed == nullptr || old.parsed->key != item.key)) {
      key = json_string(item.key) + ": ";
    }
    return key +
           (old.parsed != nullptr && same(*old.parsed, item) ? std::string(old.value) : print(item, line));
  }

  // Between brackets that held no item.
  std::string fill(const Layout& layout, const Json& holder, const std::string& line) const {
    const std::string inner = line.empty() ? line : line + indent_;
    std::vector<std::string> items;
    std::size_t length = 0;
    bool broken = breaks_line(layout.foot);
    for (const Json& item : holder.items) {
      length += items.emplace_back(print_item(holder, item, {}, inner)).size() + 2;
      broken = broken || (!line.empty() && length > longest_line) || breaks_line(items.back());
    }
    std::string text = fmt::format("{}{}", layout.head, layout.foot.substr(0, comments_end(layout.foot)));
    for (std::size_t i = 0; i < items.size(); ++i) {
      text += fmt::format("{}{}{}", i > 0 ? "," : "", broken ? inner : i > 0 ? " " : "", items[i]);
    }
    return broken ? text + line : text;
  }

  std::string arrange(const Layout& layout, const Json& holder, const std::string& line) const {
    const std::vector<Piece>& pieces = layout.pieces;
    const auto line_after = [&](std::string_view space) {
      if (!breaks_line(space)) return line;
      return line.substr(0, line.find('\n') + 1).append(space.substr(space.find_last_of("\r\n") + 1));
    };
    const std::string usual = breaks_line(pieces.back().space) ? line_after(pieces.back().space) : " ";
    std::map<std::size_t, const Piece*> kept;
    for (const Json& item : holder.items) {
      const auto found = std::ranges::lower_bound(pieces, item.end, {},
                                                  [](const Piece& piece) { return piece.parsed->end; });
      if (found != pieces.end() && found->parsed->end == item.end) kept[item.end] = &*found;
    }
    std::string text(layout.head);
    bool line_taken = !layout.head.empty();
    const auto add = [&](std::string_view more) {
      if (line_taken && !breaks_line(more.substr(0, more.find_first_not_of(" \t") + 1))) {
        text += usual == " " ? line + indent_ : usual;
        more.remove_prefix(std::min(more.find_first_not_of(" \t"), more.size()));
      }
      text += more;
    };
    // A comment above a removed item may be a heading for those that follow.
    const Piece* passed = pieces.data();
    const auto keep_comments_up_to = [&](const Piece* end) {
      for (; passed < end; ++passed) {
        if (kept.contains(passed->parsed->end) || passed->above.empty() || !breaks_line(passed->space))
          continue;
        add(passed->above);
        line_taken = true;
      }
    };
    for (const Json& item : holder.items) {
      const bool first = &item == holder.items.data();
      const Piece* old = kept.contains(item.end) ? kept[item.end] : nullptr;
      keep_comments_up_to(old != nullptr ? old : passed);
      Piece piece = old != nullptr ? *old : Piece{};
      if (old == nullptr || (piece.above.empty() && first != (old == pieces.data()))) {
        piece.space = first ? pieces.front().space : usual;
      }
      add(fmt::format("{}{}{}{}{}{}", piece.above, piece.space,
                      print_item(holder, item, piece, line_after(piece.space)), piece.tail,
                      &item == &holder.items.back() ? "" : ",", piece.behind));
      line_taken = !piece.behind.empty();
    }
    keep_comments_up_to(pieces.data() + pieces.size());
    add(layout.foot);
    return text;
  }

  std::string edit(const Json& parsed, const Json& holder, const std::string& line) const {
    const Layout layout = holds_items(parsed) ? layout_of(text_, parsed) : Layout{};
    const std::string inside =
        layout.pieces.empty() ? fill(layout, holder, line) : arrange(layout, holder, line);
    return holder.kind == Json::Kind::list ? '[' + inside + ']' : '{' + inside + '}';
  }

  std::string_view text_;
  std::string indent_;
  std::map<std::size_t, const Json*> holders_;  // The text's lists and objects, by Json::inside.
};

}  // namespace

bool same(const Json& a, const Json& b) {
  return a.kind == b.kind && a.boolean == b.boolean && a.number == b.number && a.text == b.text &&
         std::ranges::equal(a.items, b.items,
                            [](const Json& x, const Json& y) { return x.key == y.key && same(x, y); });
}

Json unplaced(Json value) {
  value.key_end = value.inside = value.end = 0;
  for (Json& item : value.items) item = unplaced(std::move(item));
  return value;
}

void assign(Json& slot, Json value) {
  value.key = std::move(slot.key);
  value.end = slot.end;
  slot = std::move(value);
}

std::string line_of(const Json& value) {
  return Rewriter({}, {}).print(value, {});
}

std::string rewrite(std::string_view text, const Json& parsed, const Json& edited) {
  if (same(parsed, edited)) return std::string(text);
  const std::string line = text.find("\r\n") == text.npos ? "\n" : "\r\n";
  return fmt::format("{}{}{}", text.substr(0, parsed.inside - 1), Rewriter(text, parsed).print(edited, line),
                     text.substr(parsed.end));
}

}  // namespace mixtide::detail::scene
