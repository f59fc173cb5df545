#include <lytikos/core/region.hpp>
#include <lytikos/dense/factor_traits.hpp>

#include "dense/internal/balance.hpp"
#include "dense/src/line_sums.hpp"
#include "dense/src/refine/scaling.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Equilibration find_equilibration(const Exec& exec, Factorization kind,
                                 const MatrixOn<Scalar, Exec>& a) {
  const Region region("lytikos::equilibrate");
  require_system(a, a);
  const Communicator& comm = a.grid().all();
  comm.require_same("the kind of factorization", kind);
  if (!traits_of(kind).is_hermitian()) {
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
