// Between signals in time and data at frequencies. The time factor is exp(−iωt), so the datum of a
// signal s is ∫ s(t) exp(iωt) dt. With a `Medium::damping`, ω is complex.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// Holds a signal at evenly spaced times.
struct TimeSeries {
  double start = 0, interval = 1;
  std::vector<double> samples = {};

  /// Returns Ricker's wavelet, whose largest value is 1 at the time `delay`. Throws
  /// `InvalidArgument` unless the frequency is positive and both numbers are finite.
  static TimeSeries ricker(double peak_frequency, double delay);

  double time_of(Index sample) const { return start + static_cast<double>(sample) * interval; }
  /// Returns the signal's datum at an angular frequency.
  std::complex<double> spectrum(std::complex<double> angular) const;
};

/// Fades a recorded trace in and out, so that its ends add nothing to its spectrum.
struct TraceWindow {
  /// The share of the trace over which its end fades to zero, by half a cosine.
  double taper = 0.1;
  /// A trace is whole from `time` + offset / `speed` on. It is zero until `ramp` before that.
  struct Mute {
    double time, speed, ramp;
  };
  std::optional<Mute> mute = {};

  /// Multiplies the samples by the window. `offset` is the distance from the source.
  void apply(TimeSeries& trace, double offset) const;
};

/// Makes seismograms from data at evenly spaced frequencies. Their sum repeats in time, so it damps
/// the signal until what wraps round is 0.3%, and undoes that in the result.
class TraceSynthesis {
 public:
  /// The traces begin at time 0. Throws `InvalidArgument` for a wavelet that is zero or not finite,
  /// for more than 10⁷ samples, or if the traces need more than 10⁴ frequencies.
  TraceSynthesis(const TimeSeries& wavelet, double duration, double interval);

  /// They end where the wavelet's spectrum has fallen to a thousandth of its peak.
  const std::vector<double>& frequencies() const { return frequencies_; }
  /// The `Medium::damping` that the data must have.
  double damping() const { return damping_; }
  Index samples() const { return samples_; }
  double interval() const { return interval_; }

  /// Returns the trace of a source that emits the wavelet, from its `data` at the frequencies.
  std::vector<double> trace(const std::vector<std::complex<double>>& data) const;

 private:
  double interval_, damping_ = 0;
  /// Of a trace, and of the period of the sum.
  Index samples_ = 0, period_ = 0;
  std::vector<double> frequencies_;
  std::vector<std::complex<double>> wavelet_;
};

}  // namespace lytikos
