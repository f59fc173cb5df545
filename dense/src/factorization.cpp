#include "dense/src/factorization.hpp"

#include "dense/src/pipeline/recorder.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Diagonal inspect_diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a) {
  const BlockCyclic rows = a.distribution().rows(), columns = a.distribution().columns();
  const Index order = smaller(rows.size, columns.size);
  const Tile<Scalar> tile = a.tile();
  const Indices<Exec> local_columns(exec, 0, columns.local(order));

  double log_modulus = 0;
  Kokkos::parallel_reduce(
      "lytikos::log_determinant", local_columns,
      KOKKOS_LAMBDA(Index j, double& sum) {
        const Index i = columns.global(j);
        if (rows.owns(i)) sum += math::log(modulus(tile(rows.local(i), j)));
      },
      log_modulus);

  Index code = 2 * order;  // twice the column, plus one for a zero
  Kokkos::parallel_reduce(
      "lytikos::first_failed_pivot", local_columns,
      KOKKOS_LAMBDA(Index j, Index & least) {
        const Index i = columns.global(j);
        if (!rows.owns(i)) return;
        const Scalar pivot = tile(rows.local(i), j);
        if (!is_finite(pivot)) least = smaller(least, 2 * i);
        else if (abs1(pivot) == 0) least = smaller(least, 2 * i + 1);
      },
      Kokkos::Min<Index>(code));

  const Communicator& comm = a.grid().all();
  code = comm.min(code);
  Diagonal diagonal{comm.sum(log_modulus), {}};
  if (code < 2 * order) {
    diagonal.failure = {code % 2 == 1 ? Status::singular : Status::not_finite, code / 2};
    diagonal.log_modulus = code % 2 == 1 ? -infinity : NAN;
  }
  return diagonal;
}

template <class Scalar, class Exec>
typename Factor<Scalar, Exec>::Findings examine(const Exec& exec, Factorization kind,
                                                const MatrixOn<Scalar, Exec>& a, Kernels kernels,
                                                Timeline* timeline) {
  Measurement measured{};
  Recorder recorder(timeline);
  recorder.phase("norm", exec, Span::Track::bulk, 0,
                 [&] { measured = measure<Scalar>(exec, a, one_norm_for(kind)); });
  exec.fence();
  recorder.finish();
  kernels = kernels_for_norm<Scalar, Exec>(kernels, measured.norm);
  if (measured.first_not_finite < 0) return {{}, measured.norm, 0, {}, kernels};
  return {{Status::not_finite, measured.first_not_finite}, measured.norm, NAN, {}};
}

#define INSTANTIATE(S, Exec)                                                    \
  template Diagonal inspect_diagonal<S>(const Exec&, const MatrixOn<S, Exec>&); \
  template Factor<S, Exec>::Findings examine<S>(const Exec&, Factorization,     \
                                                const MatrixOn<S, Exec>&, Kernels, Timeline*);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
