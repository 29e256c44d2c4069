#pragma once

#include "core/src/control/voices/slot.hpp"
#include "core/src/internal/bus_model.hpp"
#include "core/src/internal/drive_rules.hpp"
#include "core/src/link/drives.hpp"
#include "core/src/link/layer_gains.hpp"

namespace mixtide::detail {

struct Control;

/// A parameter or a snapshot. It keeps its index for good, unless the table fills up with ones that have
/// gone.
struct DriveInput {
  std::string name;
  bool snapshot = false;
  bool defined = false;
  float value = 0;           ///< As last set.
  int glide = default_ramp;  ///< Frames.
};

/// A program, with what it was made from.
struct CompiledDrives : DriveProgram {
  Mix said;
  std::vector<DriveInput> inputs;
  std::vector<SoundRef> held;
  std::uint32_t serial = 0;
  int ramp = default_ramp;
};

/// The parameters, links and snapshots, as the game has defined them.
class DriveTable {
 public:
  explicit DriveTable(Control& control) : control_(control) {}

  /// With no buses or sounds.
  const Mix& defined() const noexcept { return defined_; }
  /// For a mix that is about to be applied.
  Result<> check(const Mix& mix) const;
  /// Makes these all that there are. New parameters get their values, and changed ones glide there.
  void replace(Mix all, Over over);
  /// The same for a capture, whose events give the values. It can be dated.
  void replay(Mix all, Over over);
  /// The renderer needs no word of that, as it no longer finds the bus.
  void forget_bus(std::string_view name);

  /// An input's index. Allocates only to fail.
  Result<int> find(std::string_view name, bool snapshot) const;
  const DriveInput& operator[](int index) const noexcept { return inputs_[index]; }
  int ramp(int index, Over over) const noexcept;
  /// Counts a command as made. Unless the renderer has had it `dated`, it is sent.
  void make(const Command& command, bool dated);

  // driven.cpp
  std::vector<Driven> driven() const;
  std::vector<Driven> driven(const Slot& slot) const;
  /// A bus's own pitch, as it is driven.
  float pitch_of(const BusRecord& bus) const;

 private:
  void define(Mix all);
  void define_input(const std::string& name, bool snapshot);
  std::shared_ptr<CompiledDrives> compile(Over over);
  Driven evaluate(const DriveTarget& target, const Slot* slot) const;

  Control& control_;
  Mix defined_;
  std::vector<DriveInput> inputs_;
  std::array<NameMap<int>, 2> indices_;  // Of parameters, and of snapshots.
  std::shared_ptr<const CompiledDrives> program_;
  std::uint32_t programs_ = 0;
};

}  // namespace mixtide::detail
