#include "core/src/render/buses/insert_chain.hpp"

#include <span>
#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {

std::size_t InsertChain::List::find(const dsp::Effect& effect) const noexcept {
  std::size_t i = 0;
  while (i < size && &(*this)[i] != &effect) ++i;
  return i;
}

bool InsertChain::List::same_effects(const List& other) const noexcept {
  if (size != other.size) return false;
  for (std::size_t i = 0; i < size; ++i) {
    if (&(*this)[i] != &other[i]) return false;
  }
  return true;
}

void InsertChain::adopt(const Chain* chain, int frames, Link& link, std::uint32_t inherited) noexcept {
  if (inherited != 0 &&
      (wanted_.chain == nullptr || !can_inherit(chain->values, inherited, wanted_.chain->values)))
    return link.returned.give(*chain);
  // Read before any is written, since an effect may take over the insert of another of its kind.
  std::array<EffectNumbers, limits::effects_per_bus> kept{};
  for (std::size_t i = 0; inherited != 0 && i < wanted_.size; ++i)
    kept[i] = numbers_of(wanted_.inserts[i]->values);
  List list{.chain = chain};
  for (; chain != nullptr && list.size < chain->inserts.size(); ++list.size) {
    Insert& insert = *chain->inserts[list.size];
    list.inserts[list.size] = &insert;
    if (chain->afresh) insert.processor->drop_tail();
    if (insert.steer == nullptr) continue;
    (inherited >> list.size & 1U) != 0 ? set_numbers(insert.values, kept[list.size])
                                       : copy_params(insert.values, chain->values[list.size]);
    insert.tune(insert.runner == this || wanted_.find(*insert.processor) < wanted_.size ? frames : 0);
  }
  if (chain != nullptr) borrowed_[borrowed_count_++] = chain;
  const bool changed = chain == nullptr || !list.same_effects(wanted_);
  wanted_ = list;
  glide_ = link.size.glide;
  pending_ |= changed;
  if (changed) wanted_frames_ = frames;
  if (changed && frames == 0) {
    jump();
  } else if (wanted_.same_effects(current_)) {
    current_ = wanted_;
    pending_ = false;
  } else if (share_.frames_left() > glide_) {
    share_.move_to(1, glide_);
  }
  hand_back(link);
}

std::pair<Insert*, std::size_t> InsertChain::find(std::uint64_t id) const noexcept {
  for (std::size_t i = 0; i < wanted_.size; ++i) {
    if (wanted_.inserts[i]->id == id) return {wanted_.inserts[i], i};
  }
  return {};
}

void InsertChain::hand_back(Link& link) noexcept {
  for (std::size_t i = borrowed_count_; i-- > 0;) {
    const Chain* chain = borrowed_[i];
    if (chain == wanted_.chain || chain == current_.chain || chain == previous_.chain) continue;
    borrowed_[i] = borrowed_[--borrowed_count_];
    link.returned.give(*chain);
  }
}

/// As much of `wanted_` as can follow `current_` in one crossfade.
InsertChain::List InsertChain::next_list() const noexcept {
  List list{.chain = wanted_.chain};
  std::size_t in_order_from = 0;
  for (Insert* insert : std::span(wanted_.inserts).first(wanted_.size)) {
    if (insert->runner != nullptr) {
      const std::size_t place = current_.find(*insert->processor);
      if (place == current_.size || place < in_order_from) continue;
      in_order_from = place + 1;
    }
    list.inserts[list.size++] = insert;
  }
  return list;
}

void InsertChain::switch_to(const List& list, int frames) noexcept {
  previous_ = std::exchange(current_, list);
  for (Insert* insert : std::span(current_.inserts).first(current_.size)) {
    if (std::exchange(insert->runner, this) != nullptr) continue;
    if (std::exchange(insert->stale, false)) insert->processor->reset();
    if (frames > 0) insert->processor->ease_in(frames);
  }
  pending_ = !current_.same_effects(wanted_);
  share_.jump_to(0);
  share_.move_to(1, frames);
  if (frames == 0) end_crossfade();
}

void InsertChain::end_crossfade() noexcept {
  share_.jump_to(1);
  for (Insert* insert : std::span(previous_.inserts).first(previous_.size)) {
    if (current_.find(*insert->processor) < current_.size) continue;
    insert->runner = nullptr;
    // A dated edit can bring back one of ours that another took out.
    insert->stale |= insert->steer != nullptr;
  }
  previous_ = {};
}

void InsertChain::jump() noexcept {
  end_crossfade();
  // Twice, since an effect that changes place has to leave before it comes back.
  for (int round = 0; round < 2 && pending_; ++round) switch_to(next_list(), 0);
}

void InsertChain::process(dsp::Block block, dsp::Block scratch) noexcept {
  if (pending_ && !crossfading()) {
    if (const List list = next_list(); !list.same_effects(current_) || list.same_effects(wanted_)) {
      switch_to(list, wanted_frames_);
    } else {
      // It waits for another bus to let go of an effect, and may be sounding by then.
      wanted_frames_ = std::max(wanted_frames_, glide_);
    }
  }
  if (!crossfading()) {
    for (std::size_t i = 0; i < current_.size; ++i) current_[i].process(block);
    return;
  }

  for (std::size_t leaving = 0, arriving = 0; leaving < previous_.size || arriving < current_.size;) {
    std::size_t kept = arriving;
    while (kept < current_.size && previous_.find(current_[kept]) == previous_.size) ++kept;
    const std::size_t kept_before = kept < current_.size ? previous_.find(current_[kept]) : previous_.size;
    if (leaving < kept_before || arriving < kept) {
      scratch.copy_from(block);
      for (; leaving < kept_before; ++leaving) previous_[leaving].process(scratch);
      for (; arriving < kept; ++arriving) current_[arriving].process(block);
      dsp::Ramp share = share_;
      dsp::crossfade(block, scratch, share);
    }
    if (kept < current_.size) current_[kept].process(block);
    ++leaving;
    ++arriving;
  }
  share_.advance(block.frames);
  if (!crossfading()) end_crossfade();
}

void InsertChain::reset() noexcept {
  jump();
  for (std::size_t i = 0; i < current_.size; ++i) current_[i].reset();
}

dsp::Activity InsertChain::activity() const noexcept {
  if (crossfading() || pending_) return dsp::Activity::ringing;
  dsp::Activity most = dsp::Activity::idle;
  for (std::size_t i = 0; i < current_.size; ++i) most = std::max(most, current_[i].activity());
  return most;
}

float InsertChain::reduction_db() const noexcept {
  float sum = 0;
  for (std::size_t i = 0; i < current_.size; ++i) sum += current_[i].reduction_db();
  return sum;
}

}  // namespace mixtide::detail
