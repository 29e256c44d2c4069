// The Mixer's verbs for parameters, links and snapshots.
#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

Result<> set_input(detail::Control& control, std::string_view name, bool snapshot, float value, Over over) {
  const auto held = control.enter();
  const Result<int> index = control.drives.find(name, snapshot);
  if (!index) return control.refuse(index.error());
  if (!detail::valid(value, over))
    return control.refuse({ErrorCode::invalid_argument,
                           "the value or the time for " + detail::in_quotes(name) + " is NaN or infinite"});
  const detail::Command command{detail::Op::input, static_cast<std::uint32_t>(*index), 0,
                                control.drives.ramp(*index, over)};
  control.call(command.with(snapshot ? std::clamp(value, 0.0f, 1.0f) : value));
  return {};
}

std::optional<float> input_value(detail::Control& control, std::string_view name, bool snapshot) {
  const auto held = control.enter();
  const Result<int> index = control.drives.find(name, snapshot);
  return index ? std::optional(control.drives[*index].value) : std::nullopt;
}

template <class Edit>
void edit_drives(detail::Control& control, Edit edit) {
  const auto held = control.enter();
  Mix all = control.drives.defined();
  edit(all);
  control.drives.replace(std::move(all), {});
}

}  // namespace

Result<> Mixer::set_parameter(std::string_view name, float value, Over over) {
  return set_input(*control_, name, false, value, over);
}

Result<> Mixer::set_snapshot(std::string_view name, float weight, Over over) {
  return set_input(*control_, name, true, weight, over);
}

std::optional<float> Mixer::parameter(std::string_view name) const {
  return input_value(*control_, name, false);
}

std::optional<float> Mixer::snapshot(std::string_view name) const {
  return input_value(*control_, name, true);
}

void Mixer::undefine_parameter(std::string_view name) {
  edit_drives(*control_, [&](Mix& all) {
    all.parameters.erase(std::string(name));
    std::erase_if(all.links, [&](const ParameterLink& link) { return link.parameter == name; });
  });
}

void Mixer::undefine_snapshot(std::string_view name) {
  edit_drives(*control_, [&](Mix& all) { all.snapshots.erase(std::string(name)); });
}

void Mixer::unlink(std::string_view parameter, const MixTarget& target) {
  edit_drives(*control_, [&](Mix& all) {
    std::erase_if(all.links, [&](const ParameterLink& link) {
      return link.parameter == parameter && link.target == target;
    });
  });
}

std::vector<Driven> Mixer::driven() const {
  const auto held = control_->enter();
  return control_->drives.driven();
}

void detail::replay_links(Mixer& mixer, const action::Links& links) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  control.drives.replay(drives_of(links.mix), links.over);
}

}  // namespace mixtide
