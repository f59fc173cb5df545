// Discrete Fourier transforms on the host, by KISS FFT.
#pragma once

#include <complex>
#include <memory>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// Returns the first length from `least` on whose only prime factors are 2, 3 and 5.
Index quick_length(Index least);

/// Multiplies by exp(−2πi mn / N) or by exp(+2πi mn / N) and sums, without scaling.
enum class FourierSign { minus, plus };

/// Transforms an array of some rows, in C order, along both axes. One is for one thread.
class Fourier {
 public:
  Fourier(Index rows, Index columns, FourierSign sign);

  void transform(std::vector<std::complex<double>>& values) const;

 private:
  struct Plans;
  Index rows_, columns_;
  std::shared_ptr<const Plans> plans_;
};

}  // namespace lytikos
