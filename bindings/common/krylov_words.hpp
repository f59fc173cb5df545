#pragma once

#include <lytikos/sparse/settings.hpp>

#include "bindings/common/words.hpp"

namespace lytikos::bindings {

inline KrylovOptions krylov_options(WordReader& words) {
  KrylovOptions options;
  options.tolerance = words.real(tolerance_setting.name, DBL_MIN).value_or(options.tolerance);
  options.max_iterations =
      words.integer(iterations_setting.name, 0).value_or(options.max_iterations);
  options.restart =
      static_cast<int>(words.integer(restart_setting.name, 1, 1000).value_or(options.restart));
  return options;
}

}  // namespace lytikos::bindings
