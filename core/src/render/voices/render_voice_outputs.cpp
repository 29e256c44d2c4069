// How a voice reaches more than the front pair of one bus: surround speakers, a field, and its sends.
#include "core/src/link/remix.hpp"
#include "core/src/render/voices/render_voice.hpp"
#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {
namespace {

template <std::size_t Size>
void add_scaled(const float* source, dsp::Block into, const std::array<float, Size>& first, float first_share,
                const std::array<float, Size>& last, float last_share) noexcept {
  if (first_share == 1 && last_share == 1) return dsp::distribute(source, into, first.data(), last.data());
  std::array<float, Size> from, to;
  for (std::size_t c = 0; c < Size; ++c) {
    from[c] = first[c] * first_share;
    to[c] = last[c] * last_share;
  }
  dsp::distribute(source, into, from.data(), to.data());
}

}  // namespace

void RenderVoice::fill_matrix(const RenderContext& context, Matrix& matrix) noexcept {
  const int speakers = context.size.channels;
  const float directed =
      ramps_.gain() * ramps_[Ramps::directed] * (speakers > 2 ? 1 : ramps_[Ramps::binaural]);
  const dsp::PanGains front = ramps_.gains(stereo_, speakers == 2);
  const dsp::MidSide* point =
      directed > 0 ? &placement_->gains(ramps_.bearing(), speakers, context.omni_share) : nullptr;
  matrix.has_field = point != nullptr && speakers == 2;

  // A channel that is `left` and `right` on the front pair, and `mid` and `side` of the sound as a point.
  const auto fill = [&](Matrix::Row& row, float left, float right, float mid, float side) {
    const auto place = [&](auto& gains) {
      for (std::size_t c = 0; c < gains.size(); ++c)
        gains[c] = directed * mid * point->mid[c] + directed * side * point->side[c];
    };
    matrix.has_field ? place(row.field) : row.field.fill(0);
    point != nullptr&& speakers > 2 ? place(row.speakers) : row.speakers.fill(0);
    row.speakers[0] += left * front[0] + right * front[2];
    row.speakers[1] += left * front[3] + right * front[1];
  };
  if (!stereo_) return fill(matrix.rows[0], 1, 1, 1, 0);
  if (surround_ == 0) {
    fill(matrix.rows[0], 1, 0, 0.5f, 0.5f);
    return fill(matrix.rows[1], 0, 1, 0.5f, -0.5f);
  }
  const Remix own = remix(surround_, spec_.source->speakers, speakers),
              folded = remix(surround_, spec_.source->speakers, 2);
  for (int from = 0; from < surround_; ++from) {
    Matrix::Row& row = matrix.rows[from];
    fill(row, own[from][0], own[from][1], (folded[from][0] + folded[from][1]) / 2,
         (folded[from][0] - folded[from][1]) / 2);
    for (int c = 2; c < speakers; ++c)
      row.speakers[c] += own[from][c] * ramps_.gain() * (1 - ramps_[Ramps::directed]);
  }
}

void RenderVoice::mix_widely(RenderContext& context, int at, const Matrix& first, float first_move,
                             float first_seek) noexcept {
  // The gains are one long chain of sums, which the processor can finish while it resamples.
  Matrix last;
  fill_matrix(context, last);
  const dsp::Block sound = resample(context, first_seek);
  const bool has_field = first.has_field || last.has_field;

  std::array<VoiceSends::Output, VoiceSends::most + 2> outputs;
  VoiceSends::Output* end = outputs.data();
  *end++ = {bus_, first_move, ramps_[Ramps::move]};
  if (first_move < 1 && old_bus_ != nullptr) *end++ = {old_bus_, 1 - first_move, 1 - ramps_[Ramps::move]};
  if (sends_ != nullptr) end = sends_->advance(context, *bus_, at, sound.frames, end);

  for (const VoiceSends::Output& output : std::span(outputs.data(), end)) {
    const auto add_to = [&](dsp::Planar& speakers, dsp::Planar* field) {
      for (int c = 0; c < sound.channels; ++c) {
        const Matrix::Row &from = first.rows[c], &to = last.rows[c];
        add_scaled(sound[c], speakers.block(0).part(at, sound.frames), from.speakers, output.first,
                   to.speakers, output.last);
        if (has_field)
          add_scaled(sound[c], field->block(0).part(at, sound.frames), from.field, output.first, to.field,
                     output.last);
      }
    };
    BusInput& bus = *output.bus;
    add_to(bus.buffer, has_field ? &bus.field->buffer : nullptr);
    bus.fed = true;
    bus.field_fed |= has_field;
    if (tap_ == nullptr) continue;
    VoiceTap::Share& share = tap_->share_for(bus.id, &output == outputs.data());
    add_to(share.speakers, &share.field);
  }
}

}  // namespace mixtide::detail
