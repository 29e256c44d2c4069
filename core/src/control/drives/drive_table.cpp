#include "core/src/control/drives/drive_table.hpp"

#include <fmt/core.h>

#include "core/src/control/control.hpp"

namespace mixtide::detail {
namespace {

/// Nothing, if what it names cannot be driven, or its buses are not there.
std::optional<std::pair<DriveTarget, Param>> make_target(const MixTarget& said, const BusModel& buses) {
  using Kind = DriveTarget::Kind;
  const std::vector<Param> keys = drivable_keys(said);
  const auto key = std::ranges::find(keys, said.key, &Param::key);
  const BusRecord *bus = buses.find(said.bus), *send = buses.find(said.send);
  if (key == keys.end() || (said.sound.empty() && bus == nullptr) || (!said.send.empty() && send == nullptr))
    return std::nullopt;
  const Kind kind = !said.layer.empty()        ? Kind::layer
                    : !said.sound.empty()      ? Kind::voice
                    : send != nullptr          ? Kind::send
                    : said.effect.index() != 0 ? Kind::effect
                                               : Kind::bus;
  const DriveTarget target{.said = said,
                           .kind = kind,
                           .bus = bus != nullptr ? bus->id : no_bus,
                           .send = send != nullptr ? send->id : no_bus,
                           .row = kind == Kind::voice ? find_voice_param(said.key) : -1,
                           .multiplies = said.key == "volume" || said.key == "pitch",
                           .octaves = key->unit == Unit::hertz || said.key == "pitch"};
  // Which effect it is may change, and each keeps to its own range.
  return std::pair(
      target, kind == Kind::effect && !target.octaves ? Param{.key = "", .low = -1e9, .high = 1e9} : *key);
}

}  // namespace

Result<> DriveTable::check(const Mix& mix) const {
  if (!has_drives(mix)) return {};
  Mix whole = defined_;
  BusModel buses = control_.buses.view();
  if (const auto problems = buses.check(mix.buses); !problems.empty()) return problems.front().error;
  buses.merge(mix.buses);
  whole.buses = buses.settings();
  whole.sounds = mix.sounds;
  whole.sounds.merge(control_.sounds.definitions());
  whole.parameters.insert(mix.parameters.begin(), mix.parameters.end());
  if (const auto problems = check_drives(mix, whole); !problems.empty()) {
    const auto& [list, name, index, key, error] = problems.front();
    const std::string place = list == "links" ? fmt::format("link {}", index)
                              : list == "parameters"
                                  ? "parameter " + in_quotes(name)
                                  : fmt::format("snapshot {}, value {}", in_quotes(name), index);
    return Error(error.code(), place + ": " + error.message());
  }
  lay_drives(whole, mix);
  if (whole.parameters.size() + whole.snapshots.size() <= limits::parameters) return {};
  return Error(ErrorCode::limit,
               fmt::format("there is a limit of {} parameters and snapshots", limits::parameters));
}

void DriveTable::define_input(const std::string& name, bool snapshot) {
  if (indices_[snapshot].contains(name)) return;
  auto input = inputs_.size() < limits::parameters ? inputs_.emplace(inputs_.end())
                                                   : std::ranges::find(inputs_, false, &DriveInput::defined);
  if (input == inputs_.end()) return;
  if (!input->name.empty()) indices_[input->snapshot].erase(input->name);
  *input = {name, snapshot, true};
  indices_[snapshot].emplace(name, static_cast<int>(input - inputs_.begin()));
}

void DriveTable::define(Mix all) {
  defined_ = std::move(all);
  for (DriveInput& input : inputs_)
    input.defined =
        input.snapshot ? defined_.snapshots.contains(input.name) : defined_.parameters.contains(input.name);
  for (const auto& [name, values] : defined_.snapshots) define_input(name, true);
  for (const auto& [name, parameter] : defined_.parameters) {
    define_input(name, false);
    if (const Result<int> index = find(name, false)) inputs_[*index].glide = control_.ramp(parameter.glide);
  }
}

void DriveTable::replace(Mix all, Over over) {
  if (same_drives(all, defined_)) return;
  const Mix before = defined_;
  define(std::move(all));
  const Outbox::Hold hold(control_.outbox);
  control_.outbox.post(compile(over));
  const auto set = [&](int index, float value, int frames) {
    make(Command{Op::input, static_cast<std::uint32_t>(index), 0, frames}.with(value), false);
  };
  for (const auto& [name, parameter] : defined_.parameters) {
    const int index = *find(name, false);
    const auto old = before.parameters.find(name);
    if (old == before.parameters.end()) {
      set(index, parameter.value, 0);
    } else if (old->second.value != parameter.value) {
      set(index, parameter.value, ramp(index, over));
    }
  }
  for (const auto& [name, values] : defined_.snapshots) {
    if (!before.snapshots.contains(name)) set(*find(name, true), 0, 0);
  }
}

void DriveTable::replay(Mix all, Over over) {
  define(std::move(all));
  const std::shared_ptr<CompiledDrives> program = compile(over);
  control_.timeline.books() ? control_.timeline.book(control_.loans.lend(program))
                            : control_.outbox.post(program);
}

void DriveTable::forget_bus(std::string_view name) {
  if (!name.empty())
    drop_targets(defined_,
                 [&](const MixTarget& target) { return target.bus == name || target.send == name; });
}

std::shared_ptr<CompiledDrives> DriveTable::compile(Over over) {
  using Made = std::optional<std::pair<DriveTarget, Param>>;
  std::map<decltype(key_of(MixTarget{})), Made> targets;
  const auto target_of = [&](const MixTarget& said) -> Made& {
    const auto [entry, fresh] = targets.try_emplace(key_of(said));
    if (fresh) entry->second = make_target(said, control_.buses.view());
    return entry->second;
  };
  for (const ParameterLink& link : defined_.links) {
    Made& made = target_of(link.target);
    const Result<int> input =
        link.parameter == distance_parameter ? distance_input : find(link.parameter, false);
    if (!made || !input || link.points.empty()) continue;
    auto& [target, range] = *made;
    target.by_distance |= *input == distance_input;
    target.links.push_back({*input, link.points});
    for (LinkPoint& point : target.links.back().points)
      point.y = target.octaves ? std::log2(clamped(range, point.y)) : clamped(range, point.y);
  }
  for (const auto& [name, values] : defined_.snapshots) {
    const Result<int> input = find(name, true);
    for (const auto& [said, value] : values) {
      if (Made& made = target_of(said); made && input)
        made->first.snapshots.push_back({*input, clamped(made->second, value)});
    }
  }

  const auto program = std::make_shared<CompiledDrives>(
      CompiledDrives{{}, defined_, inputs_, {}, ++programs_, control_.ramp(over)});
  for (const bool linked : {true, false}) {
    for (const auto& [key, made] : targets) {
      if (made && made->first.said.sound.empty() && made->first.links.empty() != linked)
        program->buses.push_back(made->first);
    }
  }
  for (const auto& [key, made] : targets) {
    if (!made || made->first.said.sound.empty()) continue;
    if (program->held.empty() || program->held.back()->name != made->first.said.sound) {
      program->held.push_back(control_.sounds.intern(made->first.said.sound));
      program->sounds.push_back({program->held.back().get(), {}});
    }
    program->sounds.back().targets.push_back(made->first);
  }
  program_ = program;
  return program;
}

Result<int> DriveTable::find(std::string_view name, bool snapshot) const {
  const auto found = indices_[snapshot].find(name);
  if (found != indices_[snapshot].end() && inputs_[found->second].defined) return found->second;
  if (!snapshot && name == distance_parameter)
    return Error(ErrorCode::invalid_argument, "'distance' is measured, and cannot be set");
  std::vector<std::string_view> known;
  for (const DriveInput& input : inputs_) {
    if (input.defined && input.snapshot == snapshot) known.emplace_back(input.name);
  }
  return Error(ErrorCode::not_found, unknown_among(snapshot ? "snapshot" : "parameter", name, known));
}

int DriveTable::ramp(int index, Over over) const noexcept {
  return over ? control_.ramp(over) : inputs_[index].glide;
}

void DriveTable::make(const Command& command, bool dated) {
  if (command.op == Op::input) {
    inputs_[command.target].value = command.payload<float>();
    control_.send(command, dated);
  } else if (!dated) {
    control_.outbox.post(control_.loans.recall(*command.payload<const DriveProgram*>()));
  }
}

}  // namespace mixtide::detail
