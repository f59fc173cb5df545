// The options that all Krylov solves have.
#pragma once

#include <lytikos/sparse/settings.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

inline Option restart_option() {
  return option_for(restart_setting, "STEPS", std::to_string(KrylovOptions().restart));
}

inline Option tolerance_option() { return option_for(tolerance_setting, "T", "1e-6"); }

inline Option iterations_option() {
  return option_for(iterations_setting, "COUNT", std::to_string(KrylovOptions().max_iterations));
}

inline KrylovOptions krylov_options(const Options& options) {
  const double tolerance = options.real(tolerance_setting.name);
  if (tolerance < 0) options.refuse(tolerance_setting.name, "expected zero or more");
  return {tolerance, options.integer(iterations_setting.name, 0), nullptr,
          static_cast<int>(options.integer(restart_setting.name, 1, 1000))};
}

}  // namespace lytikos::drivers
