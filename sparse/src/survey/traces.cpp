#include <algorithm>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/error.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/sparse/traces.hpp>

#include "sparse/src/kernels/fourier.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {
namespace {

/// Rises from 0 to 1 as t does.
double fade_in(double t) { return t >= 1 ? 1 : t <= 0 ? 0 : (1 - std::cos(math::pi * t)) / 2; }

}  // namespace

TimeSeries TimeSeries::ricker(double peak_frequency, double delay) {
  require(peak_frequency > 0 && std::isfinite(peak_frequency + delay),
          "a Ricker wavelet needs a positive frequency and a finite delay");
  constexpr int per_period = 16, half = 2 * per_period;
  TimeSeries wavelet{delay - 2 / peak_frequency, 1 / peak_frequency / per_period};
  for (int n = -half; n <= half; ++n) {
    const double square = std::pow(math::pi * n / per_period, 2);
    wavelet.samples.push_back((1 - 2 * square) * std::exp(-square));
  }
  return wavelet;
}

std::complex<double> TimeSeries::spectrum(std::complex<double> angular) const {
  const HostComplex i(0, 1);
  const FastComplex step = std::exp(i * angular * interval);
  FastComplex sum = 0;
  for (auto sample = samples.rbegin(); sample != samples.rend(); ++sample)
    sum = sum * step + *sample;
  return interval * std::exp(i * angular * start) * to_host(sum);
}

void TraceWindow::apply(TimeSeries& trace, double offset) const {
  const auto count = static_cast<Index>(trace.samples.size());
  for (Index n = 0; n < count; ++n) {
    if (taper > 0)
      trace.samples[n] *= fade_in(static_cast<double>(count - 1 - n) / (taper * count));
    if (mute)
      trace.samples[n] *=
          fade_in(1 + (trace.time_of(n) - mute->time - offset / mute->speed) / mute->ramp);
  }
}

/// The frequencies lie halfway between the multiples of the lowest that repeats, so none is zero.
TraceSynthesis::TraceSynthesis(const TimeSeries& wavelet, double duration, double interval)
    : interval_(interval) {
  constexpr double wrapped_share = 0.003, negligible = 1e-3, most_samples = 1e7;
  constexpr std::size_t most_frequencies = 10000;
  require(interval > 0 && duration >= interval && wavelet.interval > 0,
          "the interval must be positive, and no longer than the duration");
  const double span = (duration - smaller(wavelet.start, 0.0)) / interval;
  require(span <= most_samples, "a trace can have at most 10000000 samples");
  samples_ = std::llround(std::floor(duration / interval + 1e-6)) + 1;
  period_ = quick_length(std::llround(1.5 * span) + 1);
  const double period = static_cast<double>(period_) * interval;
  damping_ = -std::log(wrapped_share) / period;

  double peak = 0;
  std::size_t needed = 0;
  for (std::size_t n = 0; n < 2 * most_frequencies; ++n) {
    const double frequency = (static_cast<double>(n) + 0.5) / period;
    if (frequency > 0.5 / wavelet.interval) break;
    frequencies_.push_back(frequency);
    wavelet_.push_back(wavelet.spectrum({2 * math::pi * frequency, damping_}));
    peak = larger(peak, std::abs(wavelet_[n]));
    if (!(std::abs(wavelet_[n]) < negligible * peak)) needed = n + 1;
  }
  require(peak > 0 && peak < infinity,
          "the wavelet must be finite, and not zero within the duration");
  require(needed <= most_frequencies,
          sentence("the traces would need more than ", most_frequencies,
                   " frequencies; are the duration and the wavelet in the same unit of time?"));
  frequencies_.resize(needed);
  wavelet_.resize(needed);
}

std::vector<double> TraceSynthesis::trace(const std::vector<std::complex<double>>& data) const {
  require(data.size() == wavelet_.size(), "there must be a datum for each frequency");
  std::vector<HostComplex> sums(period_);
  for (std::size_t n = 0; n < data.size(); ++n) sums[n % period_] += wavelet_[n] * data[n];
  Fourier(1, period_, FourierSign::minus).transform(sums);
  const double period = static_cast<double>(period_) * interval_;
  const HostComplex rate(damping_, -math::pi / period);
  std::vector<double> samples(samples_);
  for (Index n = 0; n < samples_; ++n)
    samples[n] =
        2 / period * (std::exp(rate * (static_cast<double>(n) * interval_)) * sums[n]).real();
  return samples;
}

}  // namespace lytikos
