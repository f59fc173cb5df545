#pragma once

#include <lytikos/comm/process_grid.hpp>

#include "bindings/python/src/interpreter.hpp"

namespace lytikos::bindings {

/// Some ranks, whose long calls Ctrl-C stops.
using Ranks = Held<ProcessGrid>;

void bind_ranks(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_matrix(nb::module_& module);
void bind_dense(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_sparse(nb::module_& module);
void bind_tomography(nb::module_& module);
void bind_waves(nb::module_& module);
void bind_wave_operator(nb::module_& module);

}  // namespace lytikos::bindings
