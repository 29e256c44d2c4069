// Reading, editing and saving the mix.
#include "tools/panel/src/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <mixtide/scene.hpp>
#include "core/src/internal/bus_model.hpp"
#include "core/src/internal/mixer_hooks.hpp"
#include "core/src/params/bus_params.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t most_incidents = 50;
constexpr std::size_t most_voices = 200;

using Custom = std::shared_ptr<CustomEffect>;

}  // namespace

void Editor::note(const Event& event) {
  const bool routine = event.outcome == Outcome::finished || event.outcome == Outcome::stopped;
  if (event.kind == EventKind::voice_ended && routine) return;
  if (event.kind == EventKind::mix_reloaded && options_.save_only_edits) forget_overridden_edits();
  if (incidents_.size() == most_incidents) incidents_.pop_back();
  // A play scheduled ahead is rejected before its time, so events can come out of order.
  incidents_.insert(std::ranges::lower_bound(incidents_, event.frame, std::greater{}, &Event::frame), event);
}

Snapshot Editor::snapshot() {
  forget_ended_auditions();
  Snapshot now{.incidents = {incidents_.begin(), incidents_.end()},
               .auditions = auditions_,
               .stats = engine_->stats(),
               .device = engine_->device_status(),
               .rate = engine_->options().rate,
               .now = engine_->now(),
               .file = file().string(),
               .unsaved = !unsaved_.empty(),
               .transport = static_cast<bool>(options_.on_transport)};
  for (const Bus& bus : engine_->buses()) {
    BusSettings settings = bus.settings();
    for (std::size_t place = 0; Effect& effect : *settings.effects) {
      if (const auto* custom = std::get_if<Custom>(&effect)) {
        now.mix.customs.push_back({now.mix.buses.size(), place, id_of(*custom)});
        effect = Gain{};
      }
      ++place;
    }
    now.mix.buses.push_back(std::move(settings));
    now.meters.push_back(bus.meter());
  }
  std::vector<VoiceInfo> voices = engine_->voices();
  if (voices.size() > most_voices) {
    std::ranges::partial_sort(voices, voices.begin() + most_voices, {}, [](const VoiceInfo& info) {
      return std::pair(info.is_virtual, info.voice.id());
    });
    voices.resize(most_voices);
  }
  for (const VoiceInfo& info : voices) {
    now.voices.push_back({info, voice_values(info.voice).value_or(VoiceValues{})});
  }
  for (Audition& audition : now.auditions) audition.position = audition.voice.position();
  or_refuse(engine_->spectrum(now.spectrum));
  return now;
}

std::uint64_t Editor::id_of(const Custom& effect) {
  std::erase_if(customs_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [id, known] : customs_) {
    if (known.lock() == effect) return id;
  }
  customs_[++last_custom_] = effect;
  return last_custom_;
}

void Editor::restore_customs(PlainBuses& edits) {
  for (const auto& [bus, place, id] : edits.customs) {
    const Custom effect = customs_.contains(id) ? customs_[id].lock() : nullptr;
    const auto present = engine_->bus(edits.buses[bus].name).settings().effects;
    if (!present || std::ranges::count(*present, Effect(effect)) == 0) {
      throw Refusal(Status::refused,
                    fmt::format("bus '{}': it has no custom effect {}", edits.buses[bus].name, id));
    }
    edits.buses[bus].effects->at(place) = effect;
  }
  // The page could never put one back.
  for (const BusSettings& edit : edits.buses) {
    const auto present = engine_->bus(edit.name).settings().effects;
    if (!present || !(edit.effects || edit.remove)) continue;
    for (const Effect& effect : *present) {
      const bool kept = edit.effects && std::ranges::count(*edit.effects, effect) > 0;
      if (kept || !std::holds_alternative<Custom>(effect)) continue;
      throw Refusal(Status::refused,
                    fmt::format("bus '{}': only the game can remove a custom effect", edit.name));
    }
  }
}

void Editor::edit(PlainBuses edits) {
  restore_customs(edits);
  or_refuse(engine_->apply({.buses = edits.buses}));
  for (const BusSettings& edit : edits.buses) remember(edit);
}

void Editor::remember(const BusSettings& edit) {
  auto kept = std::ranges::find(unsaved_, edit.name, &BusSettings::name);
  if (kept == unsaved_.end()) kept = unsaved_.insert(kept, {edit.name});
  if (!options_.save_only_edits) return;
  kept->remove = edit.remove;
  const BusSettings clamped = engine_->bus(edit.name).settings();
  for_each_row(bus_keys, [&](const auto& key) {
    if (key.field(edit)) key.field(*kept) = key.field(clamped);
  });
}

// Save must not bring back what is no longer heard.
void Editor::forget_overridden_edits() {
  for (BusSettings& kept : unsaved_) {
    const BusSettings present = engine_->bus(kept.name).settings();
    for_each_row(bus_keys, [&](const auto& key) {
      if (key.field(kept) != key.field(present)) key.field(kept).reset();
    });
  }
  std::erase_if(unsaved_, [](const BusSettings& kept) { return kept == BusSettings{kept.name}; });
}

std::filesystem::path Editor::file() const {
  return options_.file.empty() ? engine_->mix_file() : options_.file;
}

void Editor::save(bool lose_comments) {
  if (file().empty()) {
    throw Refusal(Status::refused, "there is no file to save to: load a mix, or set PanelOptions::file");
  }
  if (!lose_comments && saving_loses_comments(file())) {
    throw Refusal(Status::conflict,
                  fmt::format("saving would lose the comments inside the buses and sounds of {}",
                              file().filename().string()));
  }
  options_.save_only_edits ? save_edits() : or_refuse(engine_->save_mix(file()));
  unsaved_.clear();
}

void Editor::save_edits() const {
  std::error_code unknown;
  Mix mix = std::filesystem::exists(file(), unknown) ? or_refuse(read_scene(file())).mix : Mix{};
  BusModel buses(mix.buses);
  // An edit may name a bus that only the game has made.
  std::vector<BusSettings> edits;
  for (const Bus& bus : engine_->buses()) {
    if (buses.find(bus.name()) == nullptr) edits.push_back({bus.name(), bus.settings().parent});
  }
  for (const BusSettings& edit : unsaved_) {
    if (!edit.remove || buses.find(edit.name) != nullptr) edits.push_back(edit);
  }
  if (const auto problems = buses.check(edits); !problems.empty()) {
    throw Refusal(Status::refused,
                  fmt::format("{}: not saved: {}", file().string(), problems[0].error.message()));
  }
  buses.merge(edits);
  mix.buses = buses.settings();
  or_refuse(save_mix_file(mix, file()));
}

void Editor::transport(bool play) const {
  if (!options_.on_transport) throw Refusal(Status::not_found, "this panel has no transport");
  options_.on_transport(play);
}

}  // namespace mixtide::detail::panel
