#include "dense/src/redistribution/between_grids.hpp"

#include <lytikos/core/region.hpp>
#include <lytikos/dense/redistribution.hpp>

#include "dense/src/operands.hpp"

namespace lytikos {
namespace {

/// How one rank sees a matrix.
struct Membership {
  BlockCyclic rows, columns;
  bool is_member = false;
};

/// The layout among the ranks of `comm`, each of which gives its distribution or null. Collective.
Layout agreed_layout(const Communicator& comm, const Distribution* own, const std::string& name) {
  const std::vector<Membership> all = comm.all_gather(
      own != nullptr ? Membership{own->rows(), own->columns(), true} : Membership{});
  const auto first =
      std::find_if(all.begin(), all.end(), [](const Membership& each) { return each.is_member; });
  require(first != all.end(), "no rank gave " + name);
  const Membership& seen = own != nullptr ? all[comm.rank()] : *first;
  const int rows = first->rows.ranks, places = rows * first->columns.ranks;
  Layout layout{seen.rows, seen.columns, std::vector<int>(places, -1), own != nullptr};
  int members = 0;
  bool alike = true;
  for (int rank = 0; rank < comm.size() && alike; ++rank) {
    const Membership& each = all[rank];
    if (!each.is_member) continue;
    ++members;
    alike = each.rows == first->rows.seen_by(each.rows.me) &&
            each.columns == first->columns.seen_by(each.columns.me) &&
            std::exchange(layout.ranks[each.rows.me + rows * each.columns.me], rank) < 0;
  }
  require(alike && members == places,
          "all ranks of one process grid, and no others, must give " + name);
  return layout;
}

}  // namespace

template <class Scalar, class Exec>
void blend_between_grids(const Exec& exec, const Communicator& comm, Op op,
                         const MatrixOn<Scalar, Exec>* from, const MatrixOn<Scalar, Exec>* to,
                         Blend<Scalar> blend) {
  const Region region("lytikos::redistribute");
  const Layout source = agreed_layout(comm, from ? &from->distribution() : nullptr, "the source");
  const Layout target = agreed_layout(comm, to ? &to->distribution() : nullptr, "the target");
  const Layout turned = source.of_op(op);
  const auto shape = [](const Layout& of) {
    return std::to_string(of.rows.size) + " x " + std::to_string(of.columns.size);
  };
  require(shape(turned) == shape(target), std::string(op == Op::plain ? "the" : "the transposed") +
                                              " source is " + shape(turned) + ", and the target " +
                                              shape(target));
  Tile<Scalar> read, written;
  comm.collectively([&] {
    if (from != nullptr) read = from->tile();
    if (to != nullptr) written = to->tile();
    require_apart(read, written);
  });
  move_boxes(exec, comm, source, read, op, target, written,
             boxes_for(source, target.of_op(op), false), blend);
}

template <class Scalar, class Exec>
void redistribute(const Exec& exec, const Communicator& comm, const MatrixOn<Scalar, Exec>* from,
                  MatrixOn<Scalar, Exec>* to) {
  blend_between_grids<Scalar>(exec, comm, Op::plain, from, to, {});
}

template <class Scalar, class Exec>
void redistribute(const Exec& exec, const MatrixOn<Scalar, Exec>& from,
                  MatrixOn<Scalar, Exec>& to) {
  redistribute<Scalar>(exec, from.grid().all(), &from, &to);
}

#define INSTANTIATE(S, Exec)                                                                \
  template void blend_between_grids<S>(const Exec&, const Communicator&, Op,                \
                                       const MatrixOn<S, Exec>*, const MatrixOn<S, Exec>*,  \
                                       Blend<S>);                                           \
  template void redistribute<S>(const Exec&, const Communicator&, const MatrixOn<S, Exec>*, \
                                MatrixOn<S, Exec>*);                                        \
  template void redistribute<S>(const Exec&, const MatrixOn<S, Exec>&, MatrixOn<S, Exec>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
