#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <mixtide/engine.hpp>
#include "core/src/internal/bus_tap.hpp"

namespace mixtide::cli {

/// What a plot shows of a render, in equal columns of time. They widen as the render grows, so that their
/// number stays bounded.
class Trace {
 public:
  /// The extremes of one bus over some time.
  struct Column {
    float peak = 0;
    double energy = 0;  ///< The sum of the squared samples.
    float duck_gain = 1;
    float reduction_db = 0;
    void add(const Column& other);
  };
  struct BusTrace {
    Bus bus;  ///< Valid only during the render.
    std::string name;
    std::string parent;
    std::vector<Column> columns{};
    detail::BusTap tap{};
  };
  /// Frames in which a voice was alive without being mixed.
  struct Stretch {
    Frames from;
    Frames to;
    bool paused;  ///< Otherwise virtual.
  };

  /// For RenderOptions::on_quantum.
  void add_quantum(Engine& engine, Frames first);

  Frames column_frames() const { return column_frames_; }
  const std::vector<BusTrace>& buses() const { return buses_; }
  std::span<const Stretch> stretches(VoiceId voice) const;

 private:
  void follow(const Bus& bus);
  void widen_columns();
  void look_at_voices(const Engine& engine, Frames first);

  Frames column_frames_ = 0;
  std::vector<Bus> present_;
  std::vector<BusTrace> buses_;  // Removed ones too.
  std::unordered_map<VoiceId, std::vector<Stretch>> stretches_;
  std::vector<float> samples_;
};

}  // namespace mixtide::cli
