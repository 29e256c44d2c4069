// Reading, editing and saving the mix.
#include "tools/panel/src/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/internal/paths.hpp"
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
               .file = text_of(file()),
               .unsaved = unsaved_.any(*engine_, file()),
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
  unsaved_.apply(*engine_, file(), edits.buses);
}

std::filesystem::path Editor::file() const {
  return options_.file.empty() ? engine_->mix_file() : options_.file;
}

void Editor::save() {
  if (file().empty()) {
    throw Refusal(Status::refused, "there is no file to save to: load a mix, or set PanelOptions::file");
  }
  unsaved_.save(*engine_, file());
}

void Editor::transport(bool play) const {
  if (!options_.on_transport) throw Refusal(Status::not_found, "this panel has no transport");
  options_.on_transport(play);
}

}  // namespace mixtide::detail::panel
