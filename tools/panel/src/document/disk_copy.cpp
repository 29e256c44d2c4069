#include "tools/panel/src/document/disk_copy.hpp"

#include "io/src/internal/paths.hpp"

namespace mixtide::detail::panel {

std::vector<FileStamp> DiskCopy::stamps() const {
  std::vector<FileStamp> all;
  for (const auto& file : latest_ ? latest_->text->files() : std::vector{file_})
    all.push_back(stamp_of(file));
  return all;
}

void DiskCopy::look() {
  const std::vector<FileStamp> last = std::exchange(seen_, stamps());
  // The fault may be in a file that has only just come to be included.
  const bool retry = !problem_.empty() && ++looks_ % 10 == 0;
  if (seen_ == last && (seen_ != read_ || retry)) read();
}

void DiskCopy::read() {
  if (file_.empty()) return;
  read_ = stamps();
  auto text = scene::MixDocument::open(file_);
  if (text && text->is_new() && must_exist_) {
    problem_ = text_of(file_) + ": it has been moved, deleted or emptied; put it back";
    return;
  }
  problem_.clear();
  if (text && latest_ && text->same_text(*latest_->text)) return;
  auto entries = text ? text->entries() : text.error();
  if (!entries) {
    problem_ = entries.error().message();
    return;
  }
  must_exist_ = !text->is_new();
  latest_ = std::make_shared<const Version>(Version{*std::move(text), *std::move(entries)});
}

}  // namespace mixtide::detail::panel
