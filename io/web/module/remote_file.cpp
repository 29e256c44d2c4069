#include "io/web/module/remote_file.hpp"

#include <cstring>
#include <map>
#include <utility>

#include "io/web/module/script.hpp"

MIXTIDE_FROM_SCRIPT(open) void script_open(int file, const char* url, std::size_t size);
MIXTIDE_FROM_SCRIPT(read) void script_read(int file, double first, int frames);
MIXTIDE_FROM_SCRIPT(close) void script_close(int file);

namespace mixtide::web {
namespace {

std::map<int, RemoteFile*> open_files;
int files_opened = 0;

}  // namespace

RemoteFile::RemoteFile(std::string_view url) : number_(++files_opened) {
  open_files.emplace(number_, this);
  script_open(number_, url.data(), url.size());
}

RemoteFile::~RemoteFile() {
  open_files.erase(number_);
  script_close(number_);
}

void RemoteFile::ask(Frames first, int frames) {
  if (std::exchange(waiting_, true)) return;
  forget();
  asked_ = first;
  script_read(number_, static_cast<double>(first), frames);
}

void RemoteFile::answer(int file, Answer kind, std::string_view bytes) {
  const auto found = open_files.find(file);
  if (found == open_files.end()) return;
  RemoteFile& it = *found->second;
  it.waiting_ = false;
  switch (kind) {
    case Answer::header: std::memcpy(&it.info_.emplace(), bytes.data(), sizeof(FileHeader)); break;
    case Answer::error: it.error_.emplace(ErrorCode::bad_file, std::string(bytes)); break;
    case Answer::samples:
      it.first_ = it.asked_;
      it.samples_ = {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)};
  }
}

void RemoteFile::forget_answer(int file) {
  if (const auto found = open_files.find(file); found != open_files.end()) found->second->forget();
}

}  // namespace mixtide::web
