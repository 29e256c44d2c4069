#include "dsp/effects/convolution_stage.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::dsp {
namespace {

/// The time of a partition's transform, where multiplying one bin takes 1. It is measured with AVX2.
double transform_cost(int frames) {
  return 2.6 * frames * std::log2(2.0 * frames);
}

int partitions_for(int taps, int frames) {
  return (taps + frames - 1) / frames;
}

}  // namespace

int ConvolutionStage::best_steps(const FilterMatrix& matrix, int quantum) noexcept {
  const auto cost_of_a_quantum = [&](int steps, int taps) {
    const int frames = steps * quantum;
    const double bins = 1.0 * partitions_for(taps, frames) * (frames + Bins::count);
    return (2 * matrix.channels * transform_cost(frames) + bins * static_cast<double>(matrix.paths.size())) /
           steps;
  };
  int best = 1;
  double least = cost_of_a_quantum(1, matrix.taps());
  for (int steps = 2; first_tap(quantum, steps) < matrix.taps(); steps *= 2) {
    const int split = first_tap(quantum, steps);
    const double head = cost_of_a_quantum(1, split), tail = cost_of_a_quantum(steps, matrix.taps() - split);
    // A transform cannot be split, so it sets the worst quantum.
    if (head + transform_cost(steps * quantum) > 1.25 * (head + tail)) break;
    if (head + tail >= least) continue;
    least = head + tail;
    best = steps;
  }
  return best;
}

ConvolutionStage::ConvolutionStage(const FilterMatrix& matrix, int quantum, int steps, int end_tap)
    : quantum_(quantum),
      steps_(steps),
      frames_(steps * quantum),
      partitions_(partitions_for(end_tap - first_tap(quantum, steps), frames_)),
      fft_(2 * frames_),
      sum_(partitions_for(fft_.bins(), Bins::count)),
      filters_(matrix.filters.size() * partitions_ * sum_.size()),
      past_(sum_.size() * partitions_ * matrix.channels),
      input_(matrix.channels, 3 * frames_),
      output_(matrix.channels, 2 * frames_),
      samples_(fft_.size()),
      bins_(sum_.size() * Bins::count) {
  const float scale = 1 / static_cast<float>(fft_.size());
  for (int f = 0; f < std::ssize(matrix.filters); ++f) {
    for (int p = 0; p < partitions_; ++p) {
      const int first = first_tap(quantum, steps) + p * frames_;
      std::ranges::fill(samples_, 0.0f);
      for (int i = 0; i < std::min(frames_, end_tap - first); ++i)
        samples_[i] = matrix.filters[f][first + i] * scale;
      transform(spectrum(filters_, f, p));
    }
  }
  plan(matrix);
}

void ConvolutionStage::plan(const FilterMatrix& matrix) {
  std::array<bool, max_speakers> transformed{};
  for (std::size_t i = 0; i < matrix.paths.size(); ++i) {
    const FilterMatrix::Path path = matrix.paths[i];
    if (!transformed[path.from]) jobs_.push_back({Job::Kind::transform, path});
    transformed[path.from] = true;
    for (int p = 0; p < partitions_; ++p) jobs_.push_back({Job::Kind::multiply, path, p});
    if (i + 1 == matrix.paths.size() || matrix.paths[i + 1].to != path.to)
      jobs_.push_back({Job::Kind::transform_back, path});
  }

  const double transform = transform_cost(frames_);
  const auto fits = [&](double most) {
    first_jobs_.assign(1, 0);
    double load = 0;
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      const double cost = jobs_[i].kind == Job::Kind::multiply ? frames_ : transform;
      if (load > 0 && load + cost > most) {
        first_jobs_.push_back(i);
        load = 0;
      }
      load += cost;
    }
    return std::ssize(first_jobs_) <= steps_;
  };
  double most = static_cast<double>(jobs_.size()) * frames_ / steps_;
  while (!fits(most)) most *= 1.01;
  first_jobs_.resize(steps_ + 1, jobs_.size());
}

void ConvolutionStage::transform(Bins* spectrum) noexcept {
  fft_.forward(samples_.data(), bins_.data());
  for (std::size_t group = 0; group < sum_.size(); ++group) {
    for (int i = 0; i < Bins::count; ++i) {
      spectrum[group].real[i] = bins_[group * Bins::count + i].real();
      spectrum[group].imaginary[i] = bins_[group * Bins::count + i].imag();
    }
  }
}

void ConvolutionStage::run(const Job& job) noexcept {
  const auto [from, to, filter] = job.path;
  if (job.kind == Job::Kind::multiply) {
    if (job.partition >= filled_) return;
    add_product(spectrum(past_, from, (newest_ + job.partition) % partitions_),
                spectrum(filters_, filter, job.partition), sum_);
  } else if (job.kind == Job::Kind::transform) {
    const auto input = [&](int ahead) {
      return input_.block(0).part((filling_ + ahead) % 3 * frames_, 0)[from];
    };
    auto next = filled_ > 1 ? std::copy_n(input(1), frames_, samples_.begin())
                            : std::fill_n(samples_.begin(), frames_, 0.0f);
    std::fill(std::copy_n(input(2), frames_, next), samples_.end(), 0.0f);
    transform(spectrum(past_, from, newest_));
  } else {
    for (std::size_t group = 0; group < sum_.size(); ++group) {
      for (int i = 0; i < Bins::count; ++i)
        bins_[group * Bins::count + i] = {sum_[group].real[i], sum_[group].imaginary[i]};
    }
    std::ranges::fill(sum_, Bins{});
    fft_.inverse(bins_.data(), samples_.data());
    std::copy_n(&samples_[frames_], frames_, output_.block(0).part((1 - playing_) * frames_, 0)[to]);
  }
}

void ConvolutionStage::process(Block in, Block out) noexcept {
  input_.block(0).part(filling_ * frames_ + position_ * quantum_, quantum_).copy_from(in);
  position_ = (position_ + 1) % steps_;
  if (position_ == 0) {
    if (filled_ == 0) std::ranges::fill(sum_, Bins{});
    filling_ = (filling_ + 1) % 3;
    newest_ = (newest_ + partitions_ - 1) % partitions_;
    filled_ = std::min(filled_ + 1, partitions_ + 1);
  }
  if (filled_ == 0) return;
  for (std::size_t i = first_jobs_[position_]; i < first_jobs_[position_ + 1]; ++i) run(jobs_[i]);

  // The step that finishes a partition of output plays its first quantum.
  const int played = (position_ + 1) % steps_;
  if (played == 0) playing_ = 1 - playing_;
  if (played != 0 && filled_ == 1) return;
  Ramp whole(1);
  accumulate(out, output_.block(0).part(playing_ * frames_ + played * quantum_, quantum_), whole);
}

}  // namespace mixtide::dsp
