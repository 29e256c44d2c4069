#include "io/src/scene/save_mix.hpp"

#include <fmt/core.h>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/mix_document.hpp"

namespace mixtide {
namespace detail::scene {
namespace {

namespace fs = std::filesystem;

Error not_saved(const fs::path& file, const Error& cause) {
  return {cause.code(), fmt::format("{}: not saved: {}", text_of(file), cause.message())};
}

Mix with_absolute_paths(Mix mix, const fs::path& root) {
  const fs::path folder = folder_of(root / "file", {});
  for_each_file(mix, [&](std::string& path) { path = text_of((folder / path_of(path)).lexically_normal()); });
  return mix;
}

// Saves what `edit` makes of the file as it is now.
Result<> save_as(const fs::path& file, const std::function<Result<MixDocument>(const MixDocument&)>& edit) {
  const auto saved = within_memory("the mix", [&]() -> Result<> {
    const auto document = MixDocument::open(file);
    auto edited = document ? edit(*document) : document.error();
    return edited ? edited->save() : edited.error();
  });
  return saved ? saved : not_saved(file, saved.error());
}

Error refusal_of(const std::vector<Conflict>& conflicts) {
  std::string message;
  for (const auto& [place, ours, theirs] : conflicts) {
    message += fmt::format("{} is {} here, but now {} in the file; ", place, ours, theirs);
  }
  return {ErrorCode::output, message + "make them agree or take one change back, and save again"};
}

}  // namespace

Result<> save_change(const MixChange& change, const fs::path& root, std::vector<Conflict>& conflicts) {
  return save_as(change.file, [&](const MixDocument& document) -> Result<MixDocument> {
    const Mix after = with_absolute_paths(change.after, root);
    if (document.is_new()) {
      if (change.if_absent == MixChange::IfAbsent::write_all) return document.spelling_out(after);
      if (change.if_absent == MixChange::IfAbsent::write_change) return document.holding(after);
      return Error(ErrorCode::not_found,
                   "it has been moved, deleted or emptied; put it back, and save again");
    }
    if (!change.before) {
      Mix both = document.mix();
      apply_to(both, after);
      return document.holding(both);
    }
    auto merged = carry_over(with_absolute_paths(*change.before, root), after, document.mix(), &conflicts);
    if (!conflicts.empty()) return refusal_of(conflicts);
    return merged ? document.holding(*merged) : merged.error();
  });
}

Result<Mix> fit_to_save(const Mix& mix, const fs::path& file) {
  if (const auto text = to_json(mix); !text) return not_saved(file, text.error());
  const auto problems = BusModel(default_buses()).check(mix.buses);
  if (!problems.empty()) return not_saved(file, problems[0].error);
  return completed(mix);
}

}  // namespace detail::scene

Result<> save_mix_file(const Mix& mix, const std::filesystem::path& file) {
  using namespace detail::scene;
  const auto target = fit_to_save(mix, file);
  if (!target) return target.error();
  return save_as(file, [&](const MixDocument& document) {
    return document.is_new() ? document.spelling_out(with_absolute_paths(mix, {}))
                             : document.holding(with_absolute_paths(*target, {}));
  });
}

}  // namespace mixtide
