#include "core/src/render/buses/insert_chain.hpp"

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
  List list{.chain = chain};
  for (; chain != nullptr && list.size < chain->inserts.size(); ++list.size) {
    Insert& insert = *chain->inserts[list.size];
    list.inserts[list.size] = &insert;
    if (insert.tune == nullptr) continue;
    const auto has_it = [&](const List& each) { return each.find(*insert.processor) < each.size; };
    const bool stays = has_it(wanted_) || has_it(current_) || (crossfading() && has_it(previous_));
    insert.values =
        (inherited >> list.size & 1U) != 0 ? wanted_.inserts[list.size]->values : chain->values[list.size];
    insert.tune(insert, stays ? frames : 0);
    // A dated edit can bring back an effect that another took out, with its old sound still in it.
    if (std::exchange(insert.used, true) && !stays) insert.processor->reset();
  }
  if (chain != nullptr) borrowed_[borrowed_count_++] = chain;
  const bool changed = !list.same_effects(wanted_);
  wanted_ = list;
  if (changed) wanted_frames_ = frames;
  const bool jumps = chain == nullptr || (changed && frames == 0);
  if (jumps) share_.jump_to(1);
  if (jumps || wanted_.same_effects(current_)) {
    current_ = wanted_;
  } else if (share_.frames_left() > link.size.glide) {
    share_.move_to(1, link.size.glide);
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
    if (chain == wanted_.chain || chain == current_.chain || (crossfading() && chain == previous_.chain))
      continue;
    borrowed_[i] = borrowed_[--borrowed_count_];
    link.returned.give(*chain);
  }
}

void InsertChain::start_crossfade() noexcept {
  previous_ = current_;
  current_ = {.chain = wanted_.chain};
  std::size_t next = 0;
  for (std::size_t i = 0; i < wanted_.size; ++i) {
    const std::size_t old_place = previous_.find(wanted_[i]);
    // An effect that changes place cannot run twice, so it sits this crossfade out and joins in the
    // next.
    if (old_place < next) continue;
    if (old_place < previous_.size) next = old_place + 1;
    if (old_place == previous_.size) wanted_[i].ease_in(wanted_frames_);
    current_.inserts[current_.size++] = wanted_.inserts[i];
  }
  share_.jump_to(0);
  share_.move_to(1, std::max(wanted_frames_, 1));
}

void InsertChain::process(dsp::Block block, StereoBuffer<>& scratch) noexcept {
  if (!crossfading() && !current_.same_effects(wanted_)) start_crossfade();
  if (!crossfading()) {
    for (std::size_t i = 0; i < current_.size; ++i) current_[i].process(block);
    return;
  }

  const dsp::Block old_way = scratch.block(block.frames);
  for (std::size_t leaving = 0, arriving = 0; leaving < previous_.size || arriving < current_.size;) {
    std::size_t kept = arriving;
    while (kept < current_.size && previous_.find(current_[kept]) == previous_.size) ++kept;
    const std::size_t kept_before = kept < current_.size ? previous_.find(current_[kept]) : previous_.size;
    if (leaving < kept_before || arriving < kept) {
      old_way.copy_from(block);
      for (; leaving < kept_before; ++leaving) previous_[leaving].process(old_way);
      for (; arriving < kept; ++arriving) current_[arriving].process(block);
      dsp::Ramp share = share_;
      dsp::crossfade(block, old_way, share);
    }
    if (kept < current_.size) current_[kept].process(block);
    ++leaving;
    ++arriving;
  }
  share_.advance(block.frames);
}

void InsertChain::reset() noexcept {
  share_.jump_to(1);
  current_ = wanted_;
  for (std::size_t i = 0; i < current_.size; ++i) current_[i].reset();
}

dsp::Activity InsertChain::activity() const noexcept {
  if (crossfading() || !current_.same_effects(wanted_)) return dsp::Activity::ringing;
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
