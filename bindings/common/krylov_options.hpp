#pragma once

#include <lytikos/sparse/settings.hpp>

#include "bindings/common/option_reader.hpp"

namespace lytikos::bindings {

inline KrylovOptions krylov_options(OptionReader& reader) {
  KrylovOptions options;
  options.tolerance = reader.real(tolerance_setting.name, DBL_MIN).value_or(options.tolerance);
  options.max_iterations =
      reader.integer(iterations_setting.name, 0).value_or(options.max_iterations);
  options.restart =
      static_cast<int>(reader.integer(restart_setting.name, 1, 1000).value_or(options.restart));
  return options;
}

}  // namespace lytikos::bindings
