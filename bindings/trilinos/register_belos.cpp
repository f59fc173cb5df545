// Lytikos::belos adds this source to the program that links it.
#include <lytikos/trilinos/belos.hpp>

namespace {

[[maybe_unused]] const bool belos_registered = [] {
  lytikos::trilinos::register_with_belos<double>();
#ifdef HAVE_TPETRA_INST_COMPLEX_DOUBLE
  lytikos::trilinos::register_with_belos<std::complex<double>>();
#endif
  return true;
}();

}  // namespace
