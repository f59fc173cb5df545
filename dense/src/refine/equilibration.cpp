#include <lytikos/core/region.hpp>
#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/multiply.hpp>

#include "dense/internal/balance.hpp"
#include "dense/src/line_sums.hpp"
#include "dense/src/refine/scaling.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct EntriesOfOne {
  KOKKOS_FUNCTION Scalar operator()(Index, Index) const { return 1; }
};

/// Ruiz's iteration, which keeps the symmetry and needs no diagonal.
template <class Scalar, class Exec>
Equilibration balance_symmetrically(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                    Structure structure) {
  MatrixOn<Scalar, Exec> x(a.distribution().with_columns(1), Uninitialized());
  LineFigures scales(a.rows(), 1);
  for (int pass = 0; pass < 30; ++pass) {
    x.fill(exec, EntriesOfOne<Scalar>());
    rescale<Scalar>(exec, scales, x);
    multiply<Scalar>(exec, a, x, x, {1, 0, structure, Op::plain, Kernels::automatic, true});
    LineFigures sums = line_sums<Scalar>(exec, x, Norm::infinity, nullptr);
    for (Index i = 0; i < a.rows(); ++i) sums[i] *= scales[i];
    const Extremes extremes(a.grid().all(), sums);
    if (extremes.least == 0 || (extremes.are_alike() && extremes.are_moderate())) {
      if (pass == 0) return {};
      break;
    }
    for (Index i = 0; i < a.rows(); ++i)
      scales[i] = normalizing_scale<Scalar>(std::sqrt(2 * sums[i]) / scales[i]);
  }
  return {scales, scales};
}

}  // namespace

template <class Scalar, class Exec>
Equilibration find_equilibration(const Exec& exec, Factorization kind,
                                 const MatrixOn<Scalar, Exec>& a) {
  const Region region("lytikos::equilibrate");
  require_system(a, a);
  const Communicator& comm = a.grid().all();
  comm.require_same("the kind of factorization", kind);
  if (traits_of(kind).has_block_diagonal())
    return balance_symmetrically<Scalar>(exec, a, traits_of(kind).structure);
  if (!traits_of(kind).reads_lower()) {
    const auto sums = [&](Norm norm, const LineFigures& weights) {
      const Distribution& layout = a.distribution();
      const BlockCyclic& across = norm == Norm::one ? layout.rows() : layout.columns();
      return line_sums<Scalar>(exec, a, norm, local_factors(exec, comm, across, weights).get());
    };
    return balance(comm, sums, 20);
  }
  LineFigures scales = diagonal_moduli<Scalar>(exec, a);
  const Extremes extremes(comm, scales);
  if (extremes.least == 0 || (extremes.are_alike() && extremes.are_moderate())) return {};
  for (double& entry : scales) entry = normalizing_scale<double>(std::sqrt(entry));
  return {scales, scales};
}

template <class Scalar, class Exec>
void rescale(const Exec& exec, const std::vector<double>& rows, MatrixOn<Scalar, Exec>& a,
             const std::vector<double>& columns) {
  const Communicator& comm = a.grid().all();
  comm.require_same("the numbers of factors", rows.size(), columns.size());
  require((rows.empty() || static_cast<Index>(rows.size()) == a.rows()) &&
              (columns.empty() || static_cast<Index>(columns.size()) == a.columns()),
          "there must be a factor for each row, and for each column, or else none");
  if (rows.empty() && columns.empty()) return;
  const LocalFactors left = local_factors(exec, comm, a.distribution().rows(), rows);
  const LocalFactors right = local_factors(exec, comm, a.distribution().columns(), columns);
  copy_scaled(exec, left.get(), a.tile(), right.get(), a.tile());
  exec.fence();
}

#define INSTANTIATE(S, Exec)                                                            \
  template Equilibration find_equilibration<S>(const Exec&, Factorization,              \
                                               const MatrixOn<S, Exec>&);               \
  template void rescale<S>(const Exec&, const std::vector<double>&, MatrixOn<S, Exec>&, \
                           const std::vector<double>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
