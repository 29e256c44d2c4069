#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>

#include <mixtide/atomic_file.hpp>

#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/platform/system_file.hpp"

namespace mixtide {
namespace {

namespace fs = std::filesystem;
using detail::FileKind;
using detail::SystemFile;

}  // namespace

class AtomicFile::State {
 public:
  explicit State(fs::path path) : path_(std::move(path)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { discard(); }

  Result<> open() {
    if (path_.empty()) return Error(ErrorCode::output, "the output's name is empty");
    std::error_code error;
    // Absolute, so that the commit does not depend on the working folder staying the same.
    target_ = detail::find_destination(path_, error);
    if (error) return fail(error.message());
    if (target_.kind == FileKind::folder || !path_.has_filename()) return fail("it is a folder");
    return target_.kind == FileKind::device || target_.kind == FileKind::pipe ? open_for_device()
                                                                              : open_temporary();
  }

  Result<> write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (failure_) return *failure_;
    for (std::error_code error; !bytes.empty();) {
      const std::size_t count = file_.write_at(offset, bytes, error);
      if (count == 0) return fail(error, std::errc::no_space_on_device);
      bytes = bytes.subspan(count);
      offset += count;
      size_ = std::max(size_, offset);
    }
    return {};
  }

  Result<> read_at(std::uint64_t offset, std::span<std::byte> bytes) {
    if (failure_) return *failure_;
    for (std::error_code error; !bytes.empty();) {
      const std::size_t count = file_.read_at(offset, bytes, error);
      if (count == 0) return fail(error, std::errc::io_error);
      bytes = bytes.subspan(count);
      offset += count;
    }
    return {};
  }

  std::uint64_t size() const { return size_; }

  Result<> publish() {
    if (failure_) return *failure_;
    std::error_code error;
    if (!temporary_.empty()) file_.rename(temporary_, target_.path, error);
    if (error) return fail(error.message());
    temporary_.clear();
    return {};
  }

  Result<> commit() {
    if (failure_) return *failure_;
    if (spooled_) {
      if (Result<> sent = send_spool(); !sent) return sent;
    } else {
      // Some file systems report a full disk only here.
      std::error_code error;
      file_.flush(error);
      if (error) return fail(error.message());
      if (Result<> named = publish(); !named) return named;
    }
    fail("it has already been committed");
    return {};
  }

 private:
  Result<> open_temporary() {
    std::error_code error;
    fs::path name;
    do {
      // Not made from the target's name, which may already be as long as a name can be.
      name = target_.path.parent_path() /
             detail::path_of(fmt::format(".mixtide-{:08x}.tmp", std::random_device()()));
      file_ = SystemFile::create(name, target_, error);
    } while (error == std::errc::file_exists);
    if (error == std::errc::no_such_file_or_directory) return fail("its folder does not exist");
    if (error) return fail(error.message());
    temporary_ = name;
    return {};
  }

  // A pipe or terminal cannot go back to fill in a header, so its bytes wait in a nameless file.
  Result<> open_for_device() {
    std::error_code error;
    if (target_.kind == FileKind::device) file_ = SystemFile::open_device(target_.path, error);
    spooled_ = !file_ && !error;
    if (spooled_) file_ = SystemFile::create_nameless(error);
    if (error) return fail(error.message());
    return {};
  }

  Result<> send_spool() {
    std::error_code error;
    const SystemFile device = SystemFile::open_stream(target_.path, error);
    if (error == std::errc::no_such_device_or_address) return fail("nothing is reading from it");
    if (error) return fail(error.message());
    std::array<std::byte, 16384> bytes{};
    for (std::uint64_t sent = 0; sent < size_;) {
      std::size_t count = file_.read_at(sent, bytes, error);
      if (count > 0) count = device.append(std::span(bytes).first(count), error);
      if (count == 0) return fail(error, std::errc::io_error);
      sent += count;
    }
    return {};
  }

  Error fail(std::error_code cause, std::errc if_none) {
    return fail((cause ? cause : std::make_error_code(if_none)).message());
  }

  // The temporary goes at once, to give a full disk its room back.
  Error fail(const std::string& cause) {
    discard();
    return failure_.emplace(ErrorCode::output,
                            detail::about(detail::text_of(path_), "cannot be written: " + cause));
  }

  void discard() {
    file_ = SystemFile();
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
    temporary_.clear();
  }

  fs::path path_;  // As the caller spelled it, for messages.
  detail::Destination target_;
  fs::path temporary_;
  SystemFile file_;
  bool spooled_ = false;
  std::uint64_t size_ = 0;
  std::optional<Error> failure_;
};

Result<AtomicFile> AtomicFile::create(const fs::path& path) {
  auto state = std::make_unique<State>(path);
  if (const Result<> opened = state->open(); !opened) return opened.error();
  return AtomicFile(std::move(state));
}

AtomicFile::AtomicFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
AtomicFile::AtomicFile(AtomicFile&&) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&&) noexcept = default;
AtomicFile::~AtomicFile() = default;

Result<> AtomicFile::write(std::string_view bytes) {
  return write_at(size(), std::as_bytes(std::span(bytes)));
}

Result<> AtomicFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  return state_->write_at(offset, bytes);
}

Result<> AtomicFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) {
  return state_->read_at(offset, bytes);
}

std::uint64_t AtomicFile::size() const {
  return state_->size();
}

Result<> AtomicFile::publish() {
  return state_->publish();
}

Result<> AtomicFile::commit() {
  return state_->commit();
}

Result<> write_file_atomically(const fs::path& path, std::string_view bytes) {
  Result<AtomicFile> file = AtomicFile::create(path);
  if (!file) return file.error();
  if (Result<> written = file->write(bytes); !written) return written;
  return file->commit();
}

}  // namespace mixtide
