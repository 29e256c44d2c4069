#pragma once

#include <optional>

#include "core/src/link/layer_gains.hpp"
#include "core/src/link/pool/pool.hpp"
#include "core/src/render/render_context.hpp"
#include "core/src/render/voices/landmarks.hpp"
#include "core/src/render/voices/playhead.hpp"
#include "core/src/render/voices/voice_filters.hpp"
#include "core/src/render/voices/voice_ramps.hpp"
#include "core/src/render/voices/voice_tap.hpp"
#include "dsp/base/prefetch.hpp"

namespace mixtide::detail {

/// How far a track has come.
struct TrackTime {
  double seconds;
  std::optional<double> beats;
};

/// A point that a voice is coming to.
struct Moment {
  Frames frame;     ///< On the mixer's clock. Beyond the next quanta it is only about right.
  double distance;  ///< From the playhead, in the source's frames.
  TrackTime time;
};

/// One voice on the audio thread. Its life is in render_voice.cpp, its commands are in
/// render_voice_commands.cpp, its sound is in render_voice_mixing.cpp and render_voice_outputs.cpp, its place
/// is in render_voice_space.cpp, its beats and joins are in render_voice_time.cpp, what drives it is in
/// render_voice_drives.cpp, and what only a stream needs is in render_voice_stream.cpp.
class alignas(64) RenderVoice {
 public:
  /// A `booked` voice takes commands, but has no place until its play's frame.
  enum class Phase : std::uint8_t { free, booked, waiting, begun, ended };

  /// Takes up the play in the command's slot.
  void assign(RenderContext& context, const Command& command) noexcept;
  /// The voice has its place, and now waits for its frame, its sound and its bus.
  void admit(RenderContext& context, std::uint64_t serial) noexcept;
  void apply(RenderContext& context, const Command& command) noexcept;
  /// Before it begins: whether its sound is ready, or has failed.
  bool loaded(RenderContext& context) noexcept;
  /// For a waiting voice: whether it can begin in this quantum. It ends if its sound has failed.
  bool ready(RenderContext& context) noexcept;
  void begin(RenderContext& context) noexcept;
  /// A later music track begins on `frame`, in this quantum.
  void replace(RenderContext& context, Frames frame, int fade_frames, FadeCurve curve) noexcept;
  /// The track that was replacing it has ended, so nothing will resume it if it is paused.
  void orphan() noexcept {
    orphaned_ = true;
    steady_quanta_ = 0;
  }
  /// The pool has taken its place, and a stop will follow.
  void sentence(const Sentence& sentence) noexcept { sentence_ = sentence; }
  void end(Reason reason, Frames frame) noexcept;
  /// Frees an ended voice, and hands its slot back to control.
  void retire(RenderContext& context) noexcept;

  /// Follows the listeners' moves since it last looked.
  void follow_listener(RenderContext& context) noexcept {
    if (listener_seen_ != context.listeners.moves) catch_up_with_listener(context);
  }
  /// Aims its gains at where it and the listeners will be when this quantum ends, for one that is on a path.
  void follow_paths(RenderContext& context) noexcept;
  /// Holds it or lets it go, by its own pause and its buses'.
  void follow_pauses(RenderContext& context, int ramp) noexcept;
  /// Crossfades to a bus, once that has been made.
  void move_to(RenderContext& context, BusId bus, int ramp) noexcept;
  /// A removed bus has faded, and may not be touched again.
  void leave(RenderContext& context, const BusInput& bus) noexcept;
  // For a voice that something is synced to, before the quantum is rendered.
  /// Whether its playhead will move. If not, what is synced to it waits.
  bool runs(RenderContext& context) noexcept;
  bool has(const SyncPoint& point) const noexcept { return landmarks().has(point, head_.frame); }
  /// The first such point at or after the frame `from`.
  std::optional<Moment> next_point(const RenderContext& context, const SyncPoint& point,
                                   Frames from) const noexcept;
  /// On a frame, which may be that of `point`.
  TrackTime time_at(const RenderContext& context, Frames frame, const Moment* point = nullptr) const noexcept;
  /// How many frames to either side of its end its resampler reaches.
  int ring_frames(const RenderContext& context) const noexcept;

  // For a synced or following voice, before it begins.
  /// Begins where a track that it follows will be.
  void take_up_from(const RenderContext& context, const TrackTime& time) noexcept;
  /// Begins on `frame`, when its reference is at `time`. Its crossfade may have to be shorter than it asked.
  void enter(const RenderContext& context, Frames frame, const std::optional<TrackTime>& time,
             int longest_fade = INT_MAX) noexcept;
  /// Goes on from the end of `before` as one file would.
  void join(RenderContext& context, RenderVoice& before, const Moment& end) noexcept;

  /// Whether any link or snapshot is on its sound.
  bool driven() const noexcept { return driven_; }
  /// Follows the targets that have changed. With `replaced` at 0 or more, all are new, and take that long.
  void drive(RenderContext& context, int replaced) noexcept;
  void follow_bus_pitch(int frames) noexcept;

  /// Whether a call with this verb has been put off to this boundary. With `now`, one is.
  bool put_off(Op op, Frames boundary, bool now) noexcept;

  /// Whether the voice would be heard if it were mixed, and so takes part in the ranking.
  bool contends() const noexcept;
  /// Higher is mixed first.
  std::uint64_t rank() const noexcept;
  /// The ranking's verdict.
  void grant(const RenderContext& context, bool granted) noexcept;

  /// Renders one quantum. Most voices, most of the time, only repeat the last run further along.
  void render(RenderContext& context) noexcept {
    if (steady_quanta_ == 0) return render_changing(context);
    --steady_quanta_;
    if (gliding_gains_) return render_gliding_gains(context);
    if (kernel_ != nullptr) {
      mix_in_place(context);
      bus_->fed = true;
    }
    head_.slide(stride_);
    status_->frame.set(head_.frame);
  }
  /// Hints, for a loop over many voices: fetch a voice's own state now, and its samples while this one mixes.
  [[gnu::always_inline]] void prefetch_state(int first_line, int lines) const noexcept {
#pragma GCC unroll 5
    for (int line = first_line; line < first_line + lines; ++line) {
      dsp::prefetch(reinterpret_cast<const char*>(this) + 64 * line);
    }
  }
  [[gnu::always_inline]] void precede(const RenderVoice& later) noexcept {
    if (later.gliding_gains_) later.prefetch_state(3, 5);
    if (later.filtered_) later.filters_.prefetch();
    if (later.kernel_ != nullptr) run_.upcoming = later.in_place(later.head_.frame);
  }

  Phase phase() const noexcept { return phase_; }
  VoiceStatus::Mode mode() const noexcept { return mode_; }
  std::uint32_t generation() const noexcept { return generation_; }
  bool replaced() const noexcept { return reason_ == Reason::replaced; }
  bool alive() const noexcept { return phase_ != Phase::free && phase_ != Phase::ended; }
  const VoiceSpec& spec() const noexcept { return spec_; }
  /// Rises with each voice that is admitted.
  std::uint64_t admission() const noexcept { return admission_; }
  /// The shortest fade that it has been stopped with; 0 if it has not.
  int stop_frames() const noexcept { return stop_frames_; }
  /// What the pool's rules are to know of it.
  PoolVoice standing() const noexcept;

 private:
  friend class Probe;
  friend class Line<RenderVoice>;
  using Ramps = VoiceRamps;
  // A stream begins, or comes back, with this much in hand, so that it does not starve again at once.
  static constexpr int stream_head_start = 2048;
  /// The gains from each channel of the sound.
  struct Matrix {
    struct Row {
      std::array<float, dsp::max_speakers> speakers;
      std::array<float, dsp::field_channels> field;
    };
    std::array<Row, dsp::max_speakers> rows;
    bool has_field;
  };

  struct Release {
    Frames frame;
    int frames;
    FadeCurve curve = FadeCurve::linear;
  };

  Command own_command(Op op, int ramp = default_ramp) const noexcept {
    return {op, slot_of(spec_.id), generation_, ramp};
  }
  int ramp_frames(const RenderContext& context, int ramp) const noexcept {
    return context.ramp_frames(ramp, phase_ == Phase::begun && mode_ != VoiceStatus::Mode::held);
  }
  bool releasing() const noexcept { return reason_ != Reason::end_of_sound; }
  /// A crossfade goes on after a pause. Any other fade for good is cut short by one.
  bool ends_when_held() const noexcept {
    return releasing() && (reason_ != Reason::replaced || !held_ || stop_frames_ != 0 || orphaned_);
  }
  template <int Index>
  using Value =
      std::remove_cvref_t<decltype(std::get<Index>(voice_params).field(std::declval<VoiceValues&>()))>;
  /// Makes a row of `voice_params` head for a value, which has been driven already.
  template <int Index>
  void put(RenderContext& context, Value<Index> value, int frames) noexcept;
  /// For a value that the game has given.
  template <int Index>
  void set(RenderContext& context, Value<Index> value, int frames) noexcept;
  void drive_row(RenderContext& context, int row, Drive drive, int frames) noexcept;

  VoiceDrives& drives(RenderContext& context) noexcept;
  void drive_target(RenderContext& context, const DriveTarget& target, int frames) noexcept;
  void undrive(RenderContext& context, int frames) noexcept;
  void set_own_value(RenderContext& context, const Command& command) noexcept;
  void follow_own_values(RenderContext& context, bool advance) noexcept;
  void follow_distance(RenderContext& context, float distance, int frames) noexcept;

  Landmarks landmarks() const noexcept { return {*spec_.source, order_, spec_.values.timing}; }
  /// The source's frames that it covers before the frame `at` of this quantum, and the other way about.
  double travel_to(const RenderContext& context, int at) const noexcept;
  double frames_for(const RenderContext& context, double distance) const noexcept;
  double speed_on(const RenderContext& context, int at) const noexcept;
  int first_frame(const RenderContext& context) const noexcept {
    return phase_ == Phase::begun ? 0 : static_cast<int>(std::max<Frames>(spec_.start - context.clock, 0));
  }
  TrackTime time_of(double frame) const noexcept;
  void end_with_pass(RenderContext& context) noexcept;
  void announce(RenderContext& context, int at, dsp::Step distance) noexcept;
  void note_jump() noexcept;
  void publish_progress(RenderContext& context, Frames clock) noexcept;
  void catch_up_with_listener(RenderContext& context) noexcept;
  bool sounding() const noexcept { return mode_ == VoiceStatus::Mode::mixed; }
  bool audible() const noexcept;
  void stop(RenderContext& context, const Command& command) noexcept;
  void fade_in() noexcept;
  void release_on(Release release) noexcept;
  void hold_or_go(int frames) noexcept;
  /// Aims its gains over `frames`, or longer if it `travels` too fast along a path.
  void relocate(RenderContext& context, const Audience& audience, int frames, bool travels = false) noexcept;
  void place_in_space(RenderContext& context, const Audience& audience, int frames, bool travels) noexcept;
  void leave_space(int frames) noexcept;
  Placement& placement(RenderContext& context) noexcept;
  void advance_path(RenderContext& context) noexcept;
  bool on_path() const noexcept { return place_.moving() || (placement_ != nullptr && placement_->moving()); }
  void steer_sends(RenderContext& context, int frames) noexcept;
  void follow_length() noexcept;
  bool watch_stream(RenderContext& context, bool wanted) noexcept;
  bool come_back(RenderContext& context) noexcept;
  void watch_supply(RenderContext& context) noexcept;
  void start_seek(RenderContext& context) noexcept;
  void start_move(RenderContext& context) noexcept;
  bool supplied(const RenderContext& context, const Playhead& head, int frames) const noexcept;

  /// Games move gain and pan on every frame, so a ramp of either leaves a mixed voice in its steady quanta.
  void steer_gain(Ramps::Stage stage, float target, int frames) noexcept {
    ramps_.set(stage, target, frames);
    gliding_gains_ = true;
    if (frames == 0 || !sounding()) steady_quanta_ = 0;
  }
  std::array<const void*, 2> in_place(Frames frame) const noexcept {
    const Frames offset = frame << (in_16_bits_ ? 1 : 2);
    return {planes_[0] + offset, planes_[1] + offset};
  }
  /// The run of a steady quantum, or of a piece of one.
  void mix_in_place(RenderContext& context) noexcept {
    run_.source = in_place(head_.frame);
    run_.fraction = head_.fraction;
    filtered_ ? mix_filtered(context) : kernel_(run_);
  }
  void mix_filtered(RenderContext& context) noexcept;
  void render_gliding_gains(RenderContext& context) noexcept;
  void render_changing(RenderContext& context) noexcept;
  int render_piece(RenderContext& context, int at, int most, bool mixed) noexcept;
  void mix_indirectly(RenderContext& context, int at, const dsp::PanGains& last_gains, float first_move,
                      float first_seek) noexcept;
  dsp::Block resample(RenderContext& context, float first_seek) noexcept;
  void aim(RenderContext& context, const Playhead& head, int from) noexcept;
  /// Whether it reaches more than the front pair of its bus.
  bool wide(const RenderContext& context) const noexcept {
    return surround_ > 0 || tap_ != nullptr || (sends_ != nullptr && sends_->active()) ||
           (placement_ != nullptr && ramps_.highest(Ramps::directed) > 0 &&
            (context.size.channels > 2 || ramps_.highest(Ramps::binaural) > 0));
  }
  void fill_matrix(const RenderContext& context, Matrix& matrix) noexcept;
  void mix_widely(RenderContext& context, int at, const Matrix& first, float first_move,
                  float first_seek) noexcept;
  void plan_steady_quanta(const RenderContext& context) noexcept;
  void publish() noexcept;
  dsp::Step step() const noexcept {
    const float pitch =
        clamped(std::get<voice_param("pitch")>(voice_params), ramps_[Ramps::pitch] * ramps_.bend());
    return std::min(dsp::to_step(pitch * rate_ratio_), max_step_);
  }

  // What a steady quantum touches comes first.
  dsp::Run run_{};
  dsp::Kernel kernel_ = nullptr;  // Null unless it is mixed from a clip. It only copies if that is filtered.
  std::array<const std::byte*, 2> planes_{};
  BusInput* bus_ = nullptr;
  VoiceStatus* status_ = nullptr;
  dsp::Step stride_ = 0;
  Playhead head_;
  std::int16_t steady_quanta_ = 0;
  bool in_16_bits_ = false;
  bool filtered_ = false;
  Phase phase_ = Phase::free;
  VoiceStatus::Mode mode_ = VoiceStatus::Mode::waiting;
  bool stereo_ = false;
  bool gliding_gains_ = false;  // In the steady quanta, gain or pan is on a ramp.
  std::uint32_t generation_ = 0;

  VoiceFilters filters_;
  Design design_;
  float volume_ = 1;  // The game's own.
  Ramps ramps_;
  dsp::Interpolation interpolation_ = dsp::Interpolation::none;
  bool granted_ = true;
  bool starved_ = false;  // A stream's next frames have not been decoded.
  bool paused_ = false;   // By its own handle.
  bool held_ = false;     // By that or a bus.
  Reason reason_ = Reason::end_of_sound;
  int first_offset_ = 0;  // Where in its first quantum the voice begins.
  bool timed_ = false;    // It has beats or markers to tell of.
  bool driven_ = false;
  bool by_distance_ = false;  // A link on its sound follows its distance.
  bool entered_ = false;      // The renderer has chosen where it begins.
  bool joined_ = false;       // Another goes on from the end of its pass.
  bool told_held_ = false;    // This and the next are as in its Progress. A step of 0 is none at all.
  dsp::Step told_step_ = 0;
  VoiceDrives* drives_ = nullptr;
  int surround_ = 0;                // The channels of a surround sound that plays on its own speakers.
  Placement* placement_ = nullptr;  // Null until it needs one, as are the sends.
  VoiceSends* sends_ = nullptr;
  VoiceTap* tap_ = nullptr;  // Null unless it is being measured.
  PlayOrder order_;
  double rate_ratio_ = 1;
  dsp::Step max_step_ = 0;
  std::optional<int> next_move_;  // The frames of a crossfade to `spec_.bus` that has yet to start.
  std::optional<Release> next_release_;
  std::optional<SeekTarget> next_seek_;
  VoiceSpec spec_;  // Kept up to date, but for the values that a ramp holds just as they are.
  std::uint64_t listener_seen_ = 0;
  MovingPoint place_;

  RenderVoice* next = nullptr;  // NOLINT(readability-identifier-naming): for Line
  double announced_to_ = 0;     // The frame up to which beats and markers have been told of.
  Frames unrolled_ = 0;         // What its playhead lacks of counting on across loops.
  double floor_ = 0;            // That count, where it began or last sought to.
  Frames stop_on_ = 0;          // The frame that a stop which is to come begins on.
  std::uint64_t admission_ = 0;
  Frames began_ = -1;
  Frames ended_ = 0;
  int late_ = 0;  // The frames that it skips, to join in time.
  bool orphaned_ = false;
  struct Absence {
    int frames = 0;  // For which it has not been wanted.
    int wake_in = 0;
    bool asleep = false;
    bool waited = false;
  };
  std::optional<Absence> absence_;  // Of a stream that is virtual.
  int stop_frames_ = 0;
  std::optional<Sentence> sentence_;
  VoiceOps put_off_ = 0;
  Frames put_off_to_ = -1;
  BusInput* old_bus_ = nullptr;  // Fading out after a move, unless it has gone.
  Playhead old_head_;            // Fading out after a seek.
};

}  // namespace mixtide::detail
