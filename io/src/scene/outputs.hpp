// The files that a render writes. Until commit(), none has its name, and dropping them leaves no trace.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <mixtide/atomic_file.hpp>
#include <mixtide/audio_writer.hpp>
#include <mixtide/scene_render.hpp>

namespace mixtide::detail::scene {

class Outputs {
 public:
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Starts every file. Refuses one that would replace a file the scene reads, or another output.
  Result<> open(const Scene& scene, const RenderOptions& options, const std::vector<std::string>& buses,
                int rate, int channels);
  /// Appends a bus's interleaved frames to the files that take them.
  Result<> write(const std::string& bus, std::span<const float> samples);
  /// Completes every file before it names any. Warns in `report` of those that had to be turned down.
  Result<> commit(RenderReport& report, const ProgressCallback& progress);

 private:
  struct Sound {
    std::filesystem::path file;
    AudioWriter writer;
    bool is_stem;
  };

  Result<> claim(const std::filesystem::path& file);
  Result<> add(const std::string& bus, const std::filesystem::path& file, const WriteOptions& format,
               bool is_stem);
  Result<> make_folder(const std::filesystem::path& folder);

  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> claimed_;
  std::vector<std::filesystem::path> made_folders_;  // Innermost first.
  std::multimap<std::string, Sound> writers_;
  std::optional<AtomicFile> report_;
};

}  // namespace mixtide::detail::scene
