#include "dense/src/solve/strips.hpp"

#include <lytikos/core/buffer_pool.hpp>

#include "dense/src/kernels/copy.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Strips<Scalar, Exec>::Strips(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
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
Strips<Scalar, Exec>::Space::Space(Strips& strips, Index most_rows) : strip_(strips.strip_) {
  const Communicator& comm = strips.grid.all();
  comm.collectively([&] {
    storage_ = comm.buffers().take<Scalar, Exec>("lytikos::strip", most_rows * strips.width_);
  });
}

template <class Scalar, class Exec>
template <class Visit>
void Strips<Scalar, Exec>::for_each_own_run(const Visit& visit) const {
  const Range own = b_columns_.local(strip_);
  for (Index j = own.begin; j < own.end;) {
    const Range run = b_columns_.global_run(j);
    const Range local = own.piece(j, run.size());
    visit(Range{run.begin - strip_.begin, run.begin - strip_.begin + local.size()}, local);
    j = local.end;
  }
}

template <class Scalar, class Exec>
void Strips<Scalar, Exec>::take_term(Tile<Scalar> b, Tile<Scalar> term) const {
  if (b_columns_.ranks > 1) set_to_zero(exec, term);
  for_each_own_run([&](Range in_strip, Range local) {
    copy_tile(exec, b.columns_in(local), term.columns_in(in_strip));
  });
}

template <class Scalar, class Exec>
void Strips<Scalar, Exec>::put(double alpha, Tile<Scalar> whole, double beta,
                               Tile<Scalar> b) const {
  for_each_own_run([&](Range in_strip, Range local) {
    add_scaled(exec, alpha, whole.columns_in(in_strip), beta, b.columns_in(local));
  });
}

#define INSTANTIATE(S, Exec) template class Strips<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
