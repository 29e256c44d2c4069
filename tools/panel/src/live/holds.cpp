#include "tools/panel/src/live/holds.hpp"

#include <algorithm>

#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail::panel {
namespace {

// The bus that an entry of a list names, which also tells it from the others.
std::string_view route_of(const Effect& /*effect*/) {
  return {};
}
std::string_view route_of(const DuckRule& rule) {
  return rule.trigger;
}
std::string_view route_of(const Send& send) {
  return send.to;
}

template <class Entry>
bool of_one_kind(const Entry& a, const Entry& b) {
  if constexpr (std::same_as<Entry, Effect>) return same_kind(a, b);
  return route_of(a) == route_of(b);
}

void lay_value(const auto& start, const auto& edited, auto& value, bool insist) {
  if (start != edited && (insist || value == start)) value = edited;
}

void lay_values(const auto& table, const auto& start, const auto& edited, auto& entry, bool insist) {
  for_each_row(table, [&](const auto& each) {
    lay_value(each.field(start), each.field(edited), each.field(entry), insist);
  });
}

void lay_entry(const Effect& start, const Effect& edited, Effect& effect, bool insist) {
  describe(effect, [&]<class Kind>(const auto& kind, Kind& values) {
    lay_values(kind.params, std::get<Kind>(start), std::get<Kind>(edited), values, insist);
  });
}
void lay_entry(const DuckRule& start, const DuckRule& edited, DuckRule& rule, bool insist) {
  lay_values(duck_params, start, edited, rule, insist);
}
void lay_entry(const Send& start, const Send& edited, Send& send, bool insist) {
  lay_values(send_params, start, edited, send, insist);
}

// One entry of a list, before the edits, after them, and in someone else's list. Null where it is absent.
template <class Entry>
struct Lineage {
  const Entry* start = nullptr;
  const Entry* edited = nullptr;
  const Entry* other = nullptr;
};

// Gives each entry of `list` to the first lineage that it equals or, failing that, is of one kind with.
template <class Entry>
void trace(std::vector<Lineage<Entry>>& lineages, const Entry* Lineage<Entry>::* role,
           const std::vector<Entry>& list) {
  std::vector<bool> traced(list.size());
  for (const bool exact : {true, false}) {
    for (Lineage<Entry>& lineage : lineages) {
      for (std::size_t i = 0; i < list.size() && lineage.*role == nullptr; ++i) {
        const auto fits = [&](const Entry* known) {
          return known != nullptr && (exact ? *known == list[i] : of_one_kind(*known, list[i]));
        };
        // An entry that the panel has added is not to be taken for the game's own of that kind.
        const bool may =
            exact || lineage.start != nullptr || role == &Lineage<Entry>::start || !route_of(list[i]).empty();
        if (traced[i] || !may || !(fits(lineage.edited) || fits(lineage.start))) continue;
        traced[i] = true;
        lineage.*role = &list[i];
      }
    }
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!traced[i]) lineages.emplace_back().*role = &list[i];
  }
}

template <class Entry>
void lay_list(const std::vector<Entry>& start, const std::vector<Entry>& edited,
              std::optional<std::vector<Entry>>& list, const Mixer& mixer, bool insist) {
  if (!list || start == edited) return;
  using Line = Lineage<Entry>;
  std::vector<Line> lineages;
  trace(lineages, &Line::edited, edited);
  trace(lineages, &Line::start, start);
  trace(lineages, &Line::other, *list);
  // The document's entries, in its order.
  std::vector<Entry> result;
  for (const Line& line : lineages) {
    if (line.edited == nullptr) break;
    const std::string_view route = route_of(*line.edited);
    const bool untouched = line.start != nullptr && *line.start == *line.edited;
    if (line.other != nullptr && line.start != nullptr) {
      lay_entry(*line.start, *line.edited, result.emplace_back(*line.other), insist);
    } else if (!untouched && (insist || line.start == nullptr) && (route.empty() || mixer.bus(route))) {
      result.push_back(*line.edited);
    }
  }
  // Among them, the others' own.
  for (const Line& line : lineages) {
    if (line.edited != nullptr || line.start != nullptr) continue;
    result.insert(result.begin() + std::min(line.other - list->data(), std::ssize(result)), *line.other);
  }
  list = std::move(result);
}

}  // namespace

void Hold::follow(BusSettings document) {
  fader_moved_ |= document.volume != start_.volume;
  edited_ = std::move(document);
}

BusSettings Hold::laid_over(BusSettings bus, const Mixer& mixer, bool insist) const {
  if (bus.parent && mixer.bus(*edited_.parent)) lay_value(start_.parent, edited_.parent, bus.parent, insist);
  if (bus.volume) lay_value(start_.volume, edited_.volume, bus.volume, insist);
  if (bus.volume && fader_moved_ && insist) bus.volume = edited_.volume;
  if (bus.pitch) lay_value(start_.pitch, edited_.pitch, bus.pitch, insist);
  if (bus.muted) lay_value(start_.muted, edited_.muted, bus.muted, insist);
  lay_list(*start_.effects, *edited_.effects, bus.effects, mixer, insist);
  lay_list(*start_.duck, *edited_.duck, bus.duck, mixer, insist);
  lay_list(*start_.sends, *edited_.sends, bus.sends, mixer, insist);
  return bus;
}

void Hold::overrule(BusSettings& edit, const Mixer& mixer) {
  if (edit.remove || (edit.parent && !edited_.parent)) return;
  for_each_row(bus_keys, [&](const auto& key) {
    if (key.field(edit)) key.field(asked_) = key.field(edit);
  });
  edit = held(std::move(edit), mixer);
}

}  // namespace mixtide::detail::panel
