#pragma once

#include <complex>
#include <span>
#include <vector>

#include "dsp/base/block.hpp"
#include "dsp/base/convolution_kernels.hpp"
#include "dsp/base/real_fft.hpp"

namespace mixtide::dsp {

/// Which filter leads from which channel to which.
struct FilterMatrix {
  struct Path {
    int from;
    int to;
    int filter;
  };

  int channels = 0;
  std::vector<Path> paths;                  ///< In the order of `to`, with at least one to each channel.
  std::vector<std::vector<float>> filters;  ///< All of one length.

  int taps() const noexcept { return static_cast<int>(filters[0].size()); }
};

/// Convolves with one stretch of a matrix's filters, in partitions of one size, by overlap-save. A partition
/// is `steps` quanta long, and its work is shared out over as many. So the stretch starts at first_tap().
class ConvolutionStage {
 public:
  ConvolutionStage(const FilterMatrix& matrix, int quantum, int steps, int end_tap);

  static int first_tap(int quantum, int steps) noexcept { return 2 * (steps - 1) * quantum; }
  /// The `steps` of the second of two stages that cost least while the work stays even. It is 1 if one stage
  /// does better.
  static int best_steps(const FilterMatrix& matrix, int quantum) noexcept;

  /// Takes a quantum, and adds to `out`.
  void process(Block in, Block out) noexcept;
  /// Touches no samples.
  void reset() noexcept { position_ = filled_ = 0; }

 private:
  /// The smallest piece of work.
  struct Job {
    enum class Kind { transform, multiply, transform_back };
    Kind kind;
    FilterMatrix::Path path;
    int partition = 0;
  };

  void plan(const FilterMatrix& matrix);
  void run(const Job& job) noexcept;
  /// From `samples_`.
  void transform(Bins* spectrum) noexcept;
  Bins* spectrum(std::vector<Bins>& spectra, int row, int partition) const noexcept {
    return &spectra[(static_cast<std::size_t>(row) * partitions_ + partition) * sum_.size()];
  }

  int quantum_;
  int steps_;
  int frames_;  ///< Of a partition.
  int partitions_;
  RealFft fft_;
  std::vector<Job> jobs_;
  std::vector<std::size_t> first_jobs_;  ///< Of each step, and then the end.
  std::vector<Bins> sum_;
  std::vector<Bins> filters_;
  std::vector<Bins> past_;  ///< A ring of the input's spectra for each channel.
  Planar input_;            ///< A ring of three partitions: one fills while two are transformed.
  Planar output_;           ///< Two: one plays while the other is made.
  std::vector<float> samples_;
  std::vector<std::complex<float>> bins_;
  int position_ = 0;  ///< In quanta, in the partition that is filling.
  int filling_ = 0;
  int playing_ = 0;
  int newest_ = 0;
  int filled_ = 0;  ///< Partitions taken in, up to one more than `past_` holds. Older ones count as silence.
};

}  // namespace mixtide::dsp
