#include "dense/src/products/summa.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
InnerPanels panels_of(const Operand<Scalar, Exec>& left, bool backwards) {
  const Distribution& layout = left.matrix.distribution();
  const BlockCyclic& inner = left.op == Op::plain ? layout.columns() : layout.rows();
  return {inner.size, panel_width(inner.block, inner.size), backwards};
}

}  // namespace

Index panel_width(Index block, Index size) {
  constexpr Index enough = is_device<DefaultExecution> ? 1024 : 256;
  if (block > 2 * enough) return enough;
  // With fewer than four panels, little would overlap, and triangles would be mostly zeros.
  return block * larger<Index>(1, smaller(enough, size / 4) / block);
}

template <class Scalar, class Exec>
Summa<Scalar, Exec>::Summa(const Exec& exec, const Operand<Scalar, Exec>& left,
                           const Operand<Scalar, Exec>& right, const MatrixOn<Scalar, Exec>& c,
                           const GemmOptions& options, bool backwards)
    : streams_(exec, options.kernels),
      transport_(c.grid().all()),
      c_(c),
      shortcuts_{false, options.gemm3m},
      inner_(panels_of(left, backwards)) {
  c.grid().all().collectively([&] {
    streams_.bulk.scratch();
    left_.emplace(streams_.urgent.exec(), transport_, Side::left, left, c, inner_);
    right_.emplace(streams_.urgent.exec(), transport_, Side::right, right, c, inner_);
  });
}

template <class Scalar, class Exec>
void Summa<Scalar, Exec>::for_each_term(const std::function<void(const Term&)>& visit) {
  const auto send = [&](Index step) {
    left_->send(step);
    right_->send(step);
  };
  streams_.fence();
  InterruptChecks interrupts(c_.grid().all());
  send(0);
  for (Index step = 0; step < inner_.count(); ++step) {
    const auto left = left_->receive(step), right = right_->receive(step);
    streams_.bulk.exec().fence();
    interrupts.after(1.0 * c_.rows() * c_.columns() * inner_[step].size(), [&] {
      while (!left_->is_idle() || !right_->is_idle()) continue;
      streams_.fence();
    });
    if (!is_device<Exec>) send(step + 1);
    visit({inner_[step],
           left.outer,
           right.outer,
           {left.entries, right.entries, c_.tile().at(left.outer, right.outer), shortcuts_}});
    if (is_device<Exec>) send(step + 1);
  }
  streams_.fence();
}

template <class Scalar, class Exec>
void Summa<Scalar, Exec>::add(Term term, Scalar alpha, Structure structure) {
  const Distribution& layout = c_.distribution();
  term.update.alpha = alpha;
  update_with_pauses<Exec>(
      {0, term.columns.size()}, smaller(layout.columns().block, inner_.width),
      [&] { return left_->is_idle() && right_->is_idle(); },
      [&](Range columns) {
        const Update<Scalar> part = term.update.at({0, term.rows.size()}, columns);
        if (structure != Structure::hermitian) return update_all(streams_.bulk, part);
        update_lower(
            streams_.bulk, part,
            {layout.rows(), layout.columns(), term.rows.begin, term.columns.begin + columns.begin});
      });
}

#define INSTANTIATE(S, Exec) template class Summa<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
