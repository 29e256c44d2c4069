#include "io/src/scene/mix_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include <mixtide/atomic_file.hpp>
#include "io/src/internal/paths.hpp"
#include "io/src/scene/json_text.hpp"
#include "io/src/scene/mix_layers.hpp"
#include "io/src/scene/mix_merge.hpp"
#include "io/src/scene/mix_names.hpp"
#include "io/src/scene/schema.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {
namespace {

bool has_text(const std::filesystem::path& file) {
  std::error_code absent;
  return std::filesystem::is_regular_file(file, absent) && !std::filesystem::is_empty(file, absent);
}

}  // namespace

Result<MixDocument> MixDocument::open(const std::filesystem::path& file) {
  MixDocument document;
  const bool found = has_text(file);
  if (!found) {
    document.texts_[full_path(file)] =
        is_project(file) ? "{\n}\n" : fmt::format("{{\n  \"version\": {}\n}}\n", format_version);
  }
  if (auto scene = document.read(file); !scene) return scene.error();
  if (found) document.on_disk_ = document.texts_;
  return document;
}

Result<Scene> MixDocument::read(const std::filesystem::path& file) {
  auto loaded = load_scene(file, {}, true, &texts_);
  if (!loaded) return loaded.error();
  if (!loaded->problems.errors.empty()) return loaded->problems.summary(3, "; ");
  files_.clear();
  std::ranges::transform(loaded->scene.files, std::back_inserter(files_), full_path);
  mix_ = completed(loaded->scene.mix);
  return std::move(loaded->scene);
}

Result<MixDocument> MixDocument::holding(const Mix& target) const {
  auto next = edited(mix_, target, files_.size());
  // An included mix must stand alone, so it cannot take a route that makes a cycle with an overridden one.
  return next || files_.size() == 1 ? next : edited(mix_, target, 0);
}

Result<MixDocument> MixDocument::edited(const Mix& before, const Mix& after, std::size_t deepest) const {
  std::vector<Layer> layers;
  for (const std::filesystem::path& file : files_) {
    auto tree = parse_json(texts_.at(file), [](const Json& /*event*/) {});
    if (!tree) return tree.error();
    layers.push_back({file, *std::move(tree)});
  }
  const auto changed = edit_layers(layers, before, after, deepest);
  if (!changed) return changed.error();
  MixDocument next = *this;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    next.texts_[files_[i]] = rewrite(texts_.at(files_[i]), layers[i].tree, (*changed)[i].tree);
  }
  const auto scene = next.read(files_.front());
  if (!scene) return scene.error();
  // Reading would take the name for a file's.
  for (std::size_t i = 0; i < scene->events.size(); ++i) {
    const std::string& sound = sound_of(scene->events[i]);
    if (!mix_.sounds.contains(sound) || next.mix_.sounds.contains(sound)) continue;
    return Error(ErrorCode::not_found,
                 fmt::format("events[{}].sound: the sound {} would be gone", i, quote(sound)));
  }
  return next;
}

Result<Entries> MixDocument::entries() const {
  auto all = entries_of(mix_);
  if (!all || is_project(files_.front())) return all;
  const auto tree = parse_json(texts_.at(files_.front()));
  if (!tree) return tree.error();
  for (const char* part : timeline_parts) {
    const Json* list = tree->find(part);
    if (list != nullptr && !list->items.empty()) (*all)[{part}] = line_of(unplaced(*list));
  }
  return all;
}

Result<MixDocument> MixDocument::holding(const Entries& target, const Renames& renames) const {
  MixDocument next = *this;
  const auto edit_text = [&](const std::filesystem::path& file, const auto& edit) -> Result<> {
    std::string& text = next.texts_.at(file);
    const auto tree = parse_json(text);
    if (!tree) return tree.error();
    Json changed = *tree;
    edit(changed);
    text = rewrite(text, *tree, changed);
    return {};
  };
  if (!renames.empty()) {
    for (const std::filesystem::path& file : files_) {
      const auto done = edit_text(file, [&](Json& tree) { rename_in_file(tree, is_project(file), renames); });
      if (!done) return done.error();
    }
    if (auto scene = next.read(files_.front()); !scene) return scene.error();
  }
  if (!is_project(files_.front())) {
    const auto done = edit_text(files_.front(), [&](Json& tree) {
      for (const char* part : timeline_parts) {
        const auto found = target.find({part});
        patch_in(tree, tree_of({part}, found != target.end() ? found->second : "[]"));
      }
    });
    if (!done) return done.error();
  }
  const auto mix = mix_of(target);
  return mix ? next.holding(*mix) : mix.error();
}

Result<> MixDocument::save() {
  // No file is replaced until all have been written, the included ones first.
  std::vector<AtomicFile> written;
  for (const std::filesystem::path& file : std::views::reverse(files_)) {
    const std::string& text = texts_.at(file);
    if (!is_new() && on_disk_.at(file) == text) continue;
    if (!is_new()) {
      const auto present = read_text(file, {});
      if (!present) return present.error();
      if (*present != on_disk_.at(file))
        return Error(ErrorCode::output, text_of(file) + " has just been changed");
    }
    auto output = AtomicFile::create(file);
    if (!output) return output.error();
    if (auto sent = written.emplace_back(*std::move(output)).write(text); !sent) return sent;
  }
  for (AtomicFile& output : written) {
    if (auto committed = output.commit(); !committed) return committed;
  }
  on_disk_ = texts_;
  return {};
}

}  // namespace mixtide::detail::scene
