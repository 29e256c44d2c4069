#include "core/src/render/voices/voice_sends.hpp"

#include "core/src/render/render_context.hpp"

namespace mixtide::detail {
namespace {

/// The faders from `bus` upward that a send to `target` would otherwise escape, `frame` frames into the
/// quantum.
float faders_above(const RenderContext& context, const BusInput& bus, BusId target, int frame) noexcept {
  float gain = 1;
  for (const BusInput* above = &bus; above->parent != no_bus;
       above = context.buses[index_of(above->parent)]) {
    if (context.on_way_up(target, [&](const BusInput& each) { return &each == above; })) break;
    for (dsp::Ramp fader : {above->volume, above->driven, above->mute}) {
      fader.advance(frame);
      gain *= fader.value();
    }
  }
  return gain;
}

}  // namespace

void VoiceSends::steer(const VoiceSendGains& wanted, int frames) noexcept {
  wanted_ = wanted;
  waiting_ = false;
  for (const SendGain& send : wanted_) {
    if (send.gain == 0 || std::ranges::count(lanes_, send.to, &Lane::to) > 0) continue;
    const auto free = std::ranges::find_if(lanes_, [&](const Lane& lane) {
      return lane.idle() && (lane.to == no_bus || std::ranges::count(wanted_, lane.to, &SendGain::to) == 0);
    });
    waiting_ |= free == lanes_.end();
    if (free != lanes_.end()) *free = {.to = send.to, .gain = {}, .followed = {}, .lag = {}};
  }
  for (Lane& lane : lanes_) {
    float target = 0;
    for (const SendGain& send : wanted_) target += send.to == lane.to ? send.gain : 0;
    if (lane.gain.target() != target || lane.gain.frames_left() > frames) lane.gain.move_to(target, frames);
  }
}

bool VoiceSends::active() const noexcept {
  return waiting_ || !std::ranges::all_of(lanes_, &Lane::idle);
}

bool VoiceSends::moving() const noexcept {
  return std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.gain.moving(); });
}

VoiceSends::Output* VoiceSends::advance(const RenderContext& context, const BusInput& bus, int at, int frames,
                                        Output* outputs) noexcept {
  const int glide = context.size.glide;
  if (waiting_) steer(wanted_, glide);
  for (Lane& lane : lanes_) {
    if (lane.idle()) continue;
    BusInput* target = context.buses[index_of(lane.to)];
    if (target->id == lane.to ? target->removed : !comes_after(lane.to, target->id)) {
      for (SendGain& send : wanted_) send.gain = send.to == lane.to ? 0 : send.gain;
      if (lane.gain.target() > 0 || lane.gain.frames_left() > glide) lane.gain.move_to(0, glide);
    }
    const float gain = lane.gain.value();
    lane.gain.advance(frames);
    if (target->id != lane.to ||
        context.link.buses[index_of(lane.to)].gone.load(std::memory_order_relaxed) == lane.to)
      continue;

    const float faders = faders_above(context, bus, lane.to, at);
    if (lane.followed && *lane.followed != faders) {
      lane.lag.jump_to(lane.lag.value() + *lane.followed - faders);
      lane.lag.move_to(0, glide);
    }
    const float first = gain * (faders + lane.lag.value());
    lane.lag.advance(frames);
    lane.followed = faders_above(context, bus, lane.to, at + frames);
    const float last = lane.gain.value() * (*lane.followed + lane.lag.value());
    if (first != 0 || last != 0) *outputs++ = {target, first, last};
  }
  return outputs;
}

void VoiceSends::skip(int frames) noexcept {
  for (Lane& lane : lanes_) {
    lane.gain.advance(frames);
    lane.followed.reset();
    lane.lag = {};
  }
}

}  // namespace mixtide::detail
