#pragma once

#include <lytikos/io/gathers.hpp>

#include "drivers/frame/program.hpp"
#include "io/internal/numbers.hpp"

namespace lytikos::drivers {

inline Option wavelet_option() {
  return {"wavelet", "ricker:F[,DELAY]|FILE", "",
          "The sources' signal: Ricker's (delay: 1.5/F), or a table of time, amplitude",
          Option::Role::input};
}

/// Collective.
inline TimeSeries given_wavelet(const Communicator& world, const Options& options) {
  const std::string &text = options.text("wavelet"), name = "ricker";
  if (text != name && text.rfind(name + ':', 0) != 0) {
    Warnings warnings;
    TimeSeries wavelet = io::read_wavelet(world, text, warnings);
    warn(world, warnings);
    return wavelet;
  }
  const std::vector<std::string> words =
      io::split(text.substr(smaller(text.size(), name.size() + 1)), ',');
  const double frequency = words.empty() ? 0 : io::to_real(words[0]).value_or(0);
  const std::optional<double> delay = words.size() == 2 ? io::to_real(words[1]) : 1.5 / frequency;
  if (words.size() > 2 || frequency <= 0 || !delay)
    options.refuse("wavelet",
                   "expected ricker:F or ricker:F,DELAY, with a positive peak frequency F");
  return TimeSeries::ricker(frequency, *delay);
}

}  // namespace lytikos::drivers
