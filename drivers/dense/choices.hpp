// How the command line spells the settings of a dense solve.
#pragma once

#include <lytikos/comm/process_grid.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/settings.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// Whether complex, and whether single.
using ScalarKind = std::pair<bool, bool>;

inline const ChoiceSetting<ScalarKind> scalar_setting{
    {"scalar", "", "Float, double, or complex of either (default: the files', or d)"},
    {{"s", {false, true}}, {"d", {false, false}}, {"c", {true, true}}, {"z", {true, false}}}};

/// Calls `work` with a value of that scalar type.
template <class Work>
auto with_scalar(ScalarKind kind, const Work& work) {
  const auto [complex, single] = kind;
  if (!complex) return single ? work(float{}) : work(double{});
  return single ? work(Kokkos::complex<float>{}) : work(Kokkos::complex<double>{});
}

/// "2x3".
inline std::string name_of_grid(GridShape grid) {
  return std::to_string(grid.rows) + "x" + std::to_string(grid.columns);
}

}  // namespace lytikos::drivers
