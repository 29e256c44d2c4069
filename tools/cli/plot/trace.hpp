#pragma once

#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <mixtide/engine.hpp>
#include <mixtide/scene.hpp>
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
  struct Point {
    Frames frame;
    float value;
  };
  /// How a spatial voice was heard, in each column.
  struct Place {
    std::vector<Point> azimuth;  ///< Only while it was panned by direction, as is the next.
    std::vector<Point> elevation;
    std::vector<Point> cone;
    std::vector<Point> doppler;
  };

  /// A beat, bar line or marker that a voice passed.
  struct Landmark {
    enum class Kind { beat, bar, marker };
    Frames frame;
    Kind kind;
    std::string name{};  ///< A marker's.
  };
  /// A voice that is music, or that has beats or markers.
  struct Track {
    bool music = false;
    std::vector<Point> fade;
    std::vector<Landmark> landmarks;
    std::array<Frames, 3> free_from{};  ///< By kind. Those that crowd closer than the columns are left out.
  };
  /// The values of parameters, or the weights of snapshots, by name.
  using Inputs = std::map<std::string, std::vector<Point>>;

  explicit Trace(const Scene& scene);

  /// For RenderOptions::on_start.
  void start(Engine& engine);
  /// For RenderOptions::on_quantum.
  void add_quantum(Engine& engine, Frames first);

  Frames column_frames() const { return column_frames_; }
  const std::vector<BusTrace>& buses() const { return buses_; }
  std::span<const Stretch> stretches(VoiceId voice) const;
  /// Null for a voice that was never spatial.
  const Place* place(VoiceId voice) const;
  const std::unordered_map<VoiceId, Track>& tracks() const { return tracks_; }
  const Inputs& parameters() const { return parameters_; }
  const Inputs& snapshots() const { return snapshots_; }

 private:
  void follow(const Bus& bus);
  void widen_columns();
  void note(const Event& event);
  void look_at_inputs(Engine& engine, Frames first);
  void look_at_voices(const Engine& engine, Frames first);

  Frames column_frames_ = 0;
  std::vector<Bus> present_;
  std::vector<BusTrace> buses_;  // Removed ones too.
  std::unordered_map<VoiceId, std::vector<Stretch>> stretches_;
  std::unordered_map<VoiceId, Place> places_;
  std::unordered_map<VoiceId, Track> tracks_;
  Inputs parameters_;
  Inputs snapshots_;
  Subscription subscription_;
  std::vector<float> samples_;
};

}  // namespace mixtide::cli
