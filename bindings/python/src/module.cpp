// lytikos._core. The package around it converts and checks all arrays, and allocates the results.
#include <lytikos/core/compat/spaces.hpp>

#include "bindings/python/src/ranks.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace lytikos::bindings;
  join_interpreter();
  module.attr("version") = LYTIKOS_VERSION;
  module.attr("backend") = lytikos::DefaultExecution::name();
  bind_ranks(module);
  bind_arrays(module);
  bind_matrix(module);
  bind_dense(module);
  bind_batch(module);
  bind_sparse(module);
  bind_tomography(module);
  bind_wave_operator(module);
  bind_waves(module);
}
