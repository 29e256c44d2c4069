#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <mixtide/stream.hpp>

namespace mixtide::web {

/// What the worker learns on opening a file. Both instances run the same module, so it goes as its own bytes.
struct FileHeader : StreamInfo {
  std::uint64_t bytes = 0;
};

/// A sound file that the worker fetches and decodes, as the worklet sees it. It has one request out at a
/// time.
class RemoteFile {
 public:
  /// What the worker's answer holds.
  enum class Answer { header, samples, error };

  /// Starts the fetch.
  explicit RemoteFile(std::string_view url);
  RemoteFile(const RemoteFile&) = delete;
  RemoteFile& operator=(const RemoteFile&) = delete;
  ~RemoteFile();

  /// Empty until the file has been opened.
  const std::optional<FileHeader>& info() const { return info_; }
  const std::optional<Error>& error() const { return error_; }
  /// Whether samples have been asked for, and have not come.
  bool waiting() const { return waiting_; }
  /// Whether they have just come.
  bool answered() const { return first_ >= 0; }

  /// Asks for frames, unless it is waiting.
  void ask(Frames first, int frames);
  /// Whether the frames from `first` have just come.
  bool holds(Frames first) const { return first == first_; }
  /// Those frames, interleaved. They last until forget().
  std::span<const float> samples() const { return samples_; }
  void forget() { first_ = -1; }

  /// Passes an answer to its file, if that is still open. Samples are not copied, so whoever wants them must
  /// take them before the next answer comes.
  static void answer(int file, Answer kind, std::string_view bytes);
  /// The answer's bytes are about to go.
  static void forget_answer(int file);

 private:
  int number_;
  std::optional<FileHeader> info_;
  std::optional<Error> error_;
  bool waiting_ = false;
  Frames asked_ = -1;
  Frames first_ = -1;
  std::span<const float> samples_;
};

}  // namespace mixtide::web
