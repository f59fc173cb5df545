#include "dense/src/solve/batches.hpp"

#include <lytikos/core/buffer_pool.hpp>

#include "dense/internal/copy.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Batches<Scalar, Exec>::Batches(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                               const MatrixOn<Scalar, Exec>& b, Kernels kernels)
    : exec(exec),
      queue(exec, kernels),
      grid(a.grid()),
      rows(a.distribution().rows()),
      columns(a.distribution().columns()),
      a(a.tile()),
      b_columns_(b.distribution().columns()),
      width_(smaller(b.columns(), larger<Index>(2 * rows.block, 64))),
      transport_(grid.all()) {}

template <class Scalar, class Exec>
Batches<Scalar, Exec>::Space::Space(Batches& batches, Index most_rows) : batch_(batches.batch_) {
  const Communicator& comm = batches.grid.all();
  comm.collectively([&] {
    storage_ = comm.buffers().take<Scalar, Exec>("lytikos::batch", most_rows * batches.width_);
  });
}

template <class Scalar, class Exec>
template <class Visit>
void Batches<Scalar, Exec>::for_each_own_run(const Visit& visit) const {
  const Range own = b_columns_.local(batch_);
  for (Index j = own.begin; j < own.end;) {
    const Range run = b_columns_.global_run(j);
    const Range local = own.piece(j, run.size());
    visit(Range{run.begin - batch_.begin, run.begin - batch_.begin + local.size()}, local);
    j = local.end;
  }
}

template <class Scalar, class Exec>
void Batches<Scalar, Exec>::take_term(Tile<Scalar> b, Tile<Scalar> term) const {
  if (b_columns_.ranks > 1) set_to_zero(exec, term);
  for_each_own_run([&](Range in_batch, Range local) {
    copy_tile(exec, b.columns_in(local), term.columns_in(in_batch));
  });
}

template <class Scalar, class Exec>
void Batches<Scalar, Exec>::put(double alpha, Tile<Scalar> whole, double beta,
                                Tile<Scalar> b) const {
  for_each_own_run([&](Range in_batch, Range local) {
    add_scaled(exec, alpha, whole.columns_in(in_batch), beta, b.columns_in(local));
  });
}

#define INSTANTIATE(S, Exec) template class Batches<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
