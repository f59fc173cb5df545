#include <lytikos/comm/transport.hpp>
#include <lytikos/dense/host_copy.hpp>

#include "dense/internal/copy.hpp"

namespace lytikos {
namespace {

/// Carries strips of whole local columns, a few megabytes each, between a matrix and the host.
template <class Scalar, class Exec>
class Ferry {
 public:
  Ferry(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix)
      : exec_(exec), distribution_(matrix.distribution()), tile_(matrix.tile()) {
    const BlockCyclic& rows = distribution_.rows();
    const Index tallest = larger<Index>(1, rows.seen_by(rows.first).local_size());
    width_ = larger<Index>(1, smaller(matrix.columns(), (Index{1} << 21) / tallest));
    matrix.grid().all().collectively([&] {
      host_ = allocate<Scalar, StagingMemory<Exec>>("lytikos::strip", tallest, width_);
      packed_ = allocate<Scalar, Exec>("lytikos::strip", tallest, width_);
    });
  }

  /// Calls visit(local columns, host tile) for each strip of a rank with these rows and columns.
  template <class Visit>
  void for_each_strip(Index rows, Index columns, const Visit& visit) const {
    for (Index j = 0; rows > 0 && j < columns; j += width_) {
      const Range range = Range{0, columns}.piece(j, width_);
      visit(range, Tile<Scalar>::contiguous(host_.data(), rows, range.size()));
    }
  }

  void load(const typename HostTypes<Scalar>::StripVisitor& produce) const {
    for_each_strip(tile_.rows, tile_.columns, [&](Range columns, Tile<Scalar> strip) {
      produce(columns, strip);
      if constexpr (is_device<Exec>) upload(exec_, packed_.data(), strip.data, strip.size());
      copy_tile(exec_, is_device<Exec> ? packed(columns) : strip, tile_.columns_in(columns));
    });
    exec_.fence();
  }

  void store(const typename HostTypes<Scalar>::StripVisitor& consume) const {
    for_each_strip(tile_.rows, tile_.columns, [&](Range columns, Tile<Scalar> strip) {
      copy_tile(exec_, tile_.columns_in(columns), packed(columns));
      download(exec_, strip.data, packed_.data(), strip.size());
      consume(columns, strip);
    });
  }

 private:
  Tile<Scalar> packed(Range columns) const {
    return Tile<Scalar>::contiguous(packed_.data(), tile_.rows, columns.size());
  }

  Exec exec_;
  Distribution distribution_;
  Tile<Scalar> tile_;
  Index width_;
  Array<Scalar, StagingMemory<Exec>> host_;
  Array<Scalar, Exec> packed_;
};

/// The part of a matrix that one rank holds.
struct RankPart {
  int rank;
  BlockCyclic rows;
  BlockCyclic columns;

  /// Calls visit(entry of the strip, global row, global column).
  template <class Scalar, class Visit>
  void for_each_entry_of(Range local_columns, Tile<Scalar> strip, const Visit& visit) const {
    for (Index j = 0; j < strip.columns; ++j) {
      const Index column = columns.global(local_columns.begin + j);
      for (Index top = 0; top < strip.rows; top += rows.block) {
        const Range run = rows.global_run(top);
        for (Index i = 0; i < run.size(); ++i) visit(strip(top + i, j), run.begin + i, column);
      }
    }
  }
};

std::vector<RankPart> parts_by_rank(const Distribution& distribution) {
  const ProcessGrid& grid = distribution.grid();
  std::vector<RankPart> parts(grid.all().size());
  for (int row = 0; row < grid.rows(); ++row) {
    for (int column = 0; column < grid.columns(); ++column) {
      const int rank = grid.rank_at(row, column);
      parts[rank] = {rank, distribution.rows().seen_by(row),
                     distribution.columns().seen_by(column)};
    }
  }
  return parts;
}

template <class Whole>
void require_whole(const Distribution& distribution, const Whole& whole, int root) {
  const Communicator& comm = distribution.grid().all();
  comm.require_same("the root", root);
  require(Range{0, comm.size()}.contains(root), "the root is no rank of the grid");
  comm.collectively([&] {
    require(comm.rank() != root || (Index(whole.extent(0)) == distribution.rows().size &&
                                    Index(whole.extent(1)) == distribution.columns().size),
            "the root's view must have the shape of the matrix");
  });
}

}  // namespace

template <class Scalar, class Exec>
void scatter(const Exec& exec, const typename HostTypes<Scalar>::ConstMatrix& whole, int root,
             MatrixOn<Scalar, Exec>& matrix) {
  require_whole(matrix.distribution(), whole, root);
  const Communicator& comm = matrix.grid().all();
  const Ferry<Scalar, Exec> ferry(exec, matrix);
  Transport<HostExecution> transport(comm);
  const int tag = comm.next_tag();
  if (comm.rank() != root) {
    return ferry.load([&](Range, Tile<Scalar> strip) {
      transport.receive({}, comm, {strip.data, strip.size()}, root, tag).wait();
    });
  }
  for (const RankPart& part : parts_by_rank(matrix.distribution())) {
    const auto pack = [&](Range columns, Tile<Scalar> strip) {
      part.for_each_entry_of(columns, strip, [&](Scalar& x, Index i, Index j) { x = whole(i, j); });
      if (part.rank == root) return;
      transport.send({}, comm, {strip.data, strip.size()}, part.rank, tag).wait();
    };
    if (part.rank == root) ferry.load(pack);
    else ferry.for_each_strip(part.rows.local_size(), part.columns.local_size(), pack);
  }
}

template <class Scalar, class Exec>
void gather(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
            const typename HostTypes<Scalar>::Matrix& whole, int root) {
  require_whole(matrix.distribution(), whole, root);
  const Communicator& comm = matrix.grid().all();
  const Ferry<Scalar, Exec> ferry(exec, matrix);
  Transport<HostExecution> transport(comm);
  const int tag = comm.next_tag();
  if (comm.rank() != root) {
    return ferry.store([&](Range, Tile<Scalar> strip) {
      transport.send({}, comm, {strip.data, strip.size()}, root, tag).wait();
    });
  }
  for (const RankPart& part : parts_by_rank(matrix.distribution())) {
    const auto unpack = [&](Range columns, Tile<Scalar> strip) {
      if (part.rank != root) {
        transport.receive({}, comm, {strip.data, strip.size()}, part.rank, tag).wait();
      }
      part.for_each_entry_of(columns, strip, [&](Scalar& x, Index i, Index j) { whole(i, j) = x; });
    };
    if (part.rank == root) ferry.store(unpack);
    else ferry.for_each_strip(part.rows.local_size(), part.columns.local_size(), unpack);
  }
}

template <class Scalar, class Exec>
void load_strips(const Exec& exec, MatrixOn<Scalar, Exec>& matrix,
                 const typename HostTypes<Scalar>::StripVisitor& produce) {
  const Ferry<Scalar, Exec> ferry(exec, matrix);
  matrix.grid().all().collectively([&] { ferry.load(produce); });
}

template <class Scalar, class Exec>
void store_strips(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
                  const typename HostTypes<Scalar>::StripVisitor& consume) {
  const Ferry<Scalar, Exec> ferry(exec, matrix);
  matrix.grid().all().collectively([&] { ferry.store(consume); });
}

#define INSTANTIATE(S, Exec)                                                                  \
  template void scatter<S>(const Exec&, const HostTypes<S>::ConstMatrix&, int,                \
                           MatrixOn<S, Exec>&);                                               \
  template void gather<S>(const Exec&, const MatrixOn<S, Exec>&, const HostTypes<S>::Matrix&, \
                          int);                                                               \
  template void load_strips<S>(const Exec&, MatrixOn<S, Exec>&,                               \
                               const HostTypes<S>::StripVisitor&);                            \
  template void store_strips<S>(const Exec&, const MatrixOn<S, Exec>&,                        \
                                const HostTypes<S>::StripVisitor&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
