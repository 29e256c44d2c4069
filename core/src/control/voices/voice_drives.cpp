// A voice's layers, and its own values for parameters.
#include <fmt/core.h>

#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"

namespace mixtide::detail {
namespace {

std::vector<std::string_view> layers_of(const Slot& slot) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; slot.source->layers != nullptr && i < slot.source->layers->layers.size(); ++i)
    names.emplace_back(slot.source->layers->layers[i].name);
  return names;
}

Error not_a_number(std::string_view name) {
  return {ErrorCode::invalid_argument,
          "the value or the time for " + in_quotes(name) + " is NaN or infinite"};
}

Error too_many_values() {
  return {ErrorCode::limit,
          fmt::format("a voice has a limit of {} parameters of its own", limits::parameters_per_voice)};
}

}  // namespace

Result<> Control::check_own(const PlayOptions& given, std::span<const std::string_view> layers) const {
  const std::map<std::string, float> none;
  for (const auto& [name, volume] : given.layers ? *given.layers : none) {
    if (std::ranges::count(layers, name) == 0)
      return Error(ErrorCode::not_found, unknown_among("layer", name, layers));
    if (!valid(volume)) return not_a_number(name);
  }
  for (const auto& [name, value] : given.parameters ? *given.parameters : none) {
    if (const Result<int> input = drives.find(name, false); !input) return input.error();
    if (!valid(value)) return not_a_number(name);
  }
  if (given.parameters && given.parameters->size() > limits::parameters_per_voice) return too_many_values();
  return {};
}

Result<> Control::set_own(Slot& slot, const PlayOptions& given, Over layers_over, Over values_over) {
  Result<> result = check_own(given, layers_of(slot));
  const std::map<std::string, float> none;
  for (const auto& [name, volume] : result&& given.layers ? *given.layers : none)
    result = set_layer(slot, name, volume, layers_over);
  for (const auto& [name, value] : result&& given.parameters ? *given.parameters : none)
    result = set_own_value(slot, name, value, values_over);
  return result;
}

Result<> Control::set_layer(Slot& slot, std::string_view name, float volume, Over over) {
  LayerGains* gains = slot.source->layers;
  const LayerGains::Layer* layer = gains != nullptr ? gains->find(name) : nullptr;
  if (layer == nullptr) return Error(ErrorCode::not_found, unknown_among("layer", name, layers_of(slot)));
  if (!valid(volume, over)) return not_a_number(name);
  call(slot.command(nth(Op::layer, static_cast<int>(layer - gains->layers.data())), ramp(over))
           .with(clamped(bus_volume, volume)));
  return {};
}

Result<> Control::set_own_value(Slot& slot, std::string_view parameter, float value, Over over) {
  const Result<int> input = drives.find(parameter, false);
  if (!input) return input.error();
  if (!valid(value, over)) return not_a_number(parameter);
  const std::span taken = std::span(slot.own).first(slot.own_count);
  const auto place = static_cast<int>(std::ranges::find(taken, *input, &OwnValue::input) - taken.begin());
  if (place == limits::parameters_per_voice) return too_many_values();
  if (place == slot.own_count) slot.own[slot.own_count++] = {*input, std::numeric_limits<float>::quiet_NaN()};
  call(slot.command(nth(Op::own_value, place), drives.ramp(*input, over)).with(OwnValue{*input, value}));
  return {};
}

}  // namespace mixtide::detail
