// Lytikos::linear_solvers adds this source to the program that links it.
#include <lytikos/trilinos/linear_solver.hpp>

namespace {

[[maybe_unused]] const bool linear_solvers_registered = [] {
  lytikos::trilinos::register_linear_solvers<double>();
#ifdef HAVE_TPETRA_INST_COMPLEX_DOUBLE
  lytikos::trilinos::register_linear_solvers<std::complex<double>>();
#endif
  return true;
}();

}  // namespace
