#include "sparse/src/direct/matrix_factor.hpp"

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/redistribution.hpp>

#include "dense/internal/balance.hpp"
#include "dense/internal/copy.hpp"
#include "sparse/src/direct/move_columns.hpp"
#include "sparse/src/direct/routes.hpp"
#include "sparse/src/kernels/maximum.hpp"

namespace lytikos {
namespace {

/// The scaled entries of a matrix, by their picks.
template <class Scalar>
struct PickedEntries {
  StoredValues<Scalar> values;
  const Pick* picks;
  bool conjugates;

  KOKKOS_FUNCTION Scalar value(Index n) const {
    const Scalar entry = picks[n].scale() * values[picks[n].index];
    return conjugates ? conjugate(entry) : entry;
  }
  KOKKOS_FUNCTION double operator()(Index n) const { return modulus(value(n)); }
};

/// Takes values from the matrix, or else from a message. It puts them in their places, or else in a
/// message.
template <class Scalar, class Inner>
struct MoveEntries {
  PickedEntries<Scalar> entries;
  Inner* message;
  const Index* places;
  Inner* factor;
  MatrixEntry<Inner>* listed;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const Inner value = entries.picks ? scalar_cast<Inner>(entries.value(n)) : message[n];
    if (!places) message[n] = value;
    else if (places[n] >= 0) factor[places[n]] = value;
    else listed[-1 - places[n]].value = value;
  }
};

template <class Inner>
struct PlaceEntries {
  const MatrixEntry<Inner>* entries;
  Tile<Inner> columns;
  KOKKOS_FUNCTION void operator()(Index n) const {
    columns(entries[n].row, entries[n].column) = entries[n].value;
  }
};

template <class Scalar>
struct PickedSizes {
  const Scalar* x;
  const Pick* picks;
  KOKKOS_FUNCTION double operator()(Index n) const {
    return picks[n].scale() * modulus(x[picks[n].index]);
  }
};

enum class VectorMove { pack, assign, add };

/// Between vectors and a message that has a row for each of them.
template <class Scalar, class Inner>
struct MoveVectors {
  Tile<Scalar> vectors;
  Tile<Inner> message;
  const Pick* picks;
  VectorMove move;
  bool conjugates;
  double factors[MatrixFactor<Scalar, HostExecution>::widest_block];

  KOKKOS_FUNCTION void operator()(Index n, Index j) const {
    const auto scaled = [&](const Scalar& x) {
      return move == VectorMove::pack
                 ? factors[j] * (picks[n].scale() * (conjugates ? conjugate(x) : x))
                 : picks[n].scale() * (factors[j] * (conjugates ? conjugate(x) : x));
    };
    Scalar& entry = vectors(picks[n].index, j);
    if (move == VectorMove::pack) message(j, n) = scalar_cast<Inner>(scaled(entry));
    else
      entry =
          (move == VectorMove::add ? entry : Scalar()) + scaled(scalar_cast<Scalar>(message(j, n)));
  }
};

template <class Inner>
struct MoveSlots {
  Tile<Inner> message, slots;
  const Index* places;
  bool writes_slots;

  KOKKOS_FUNCTION void operator()(Index n, Index j) const {
    if (writes_slots) slots(j, places[n]) = message(j, n);
    else message(j, n) = slots(j, places[n]);
  }
};

template <class Inner>
struct IrregularStart {
  Inner* x;
  Index first;
  KOKKOS_FUNCTION void operator()(Index n) const {
    x[n] = Real<Inner>(static_cast<std::uint64_t>(first + n + 1) * 0x9E3779B97F4A7C15U * 0x1p-64 -
                       0.4);
  }
};

template <class Scalar, class Inner, class Exec>
class FrontsOfMatrix final : public MatrixFactor<Scalar, Exec> {
  using Matrix = SparseMatrix<Scalar, Exec>;

 public:
  FrontsOfMatrix(const Exec& exec, const Matrix& A, const Analysis& analysis, double compression)
      : compression_(compression),
        comm_(A.comm()),
        transport_(comm_),
        symmetry_(analysis.symmetry),
        kept_(analysis.kept.of(comm_.rank())),
        fronts_(exec, comm_, analysis.branch.tree, symmetry_, compression > 0),
        rows_(plan_vectors(exec, comm_, A.rows(), analysis.kept, analysis.row_positions,
                           analysis.row_exponents)),
        columns_(symmetry_.sides == 1
                     ? rows_
                     : plan_vectors(exec, comm_, A.rows(), analysis.kept, analysis.column_positions,
                                    analysis.column_exponents)) {
    plan_entries(exec, A, analysis);
  }

  double largest_entry(const Exec& exec, const Matrix& A) const override {
    return comm_.max(maximum_over(exec, entries_.picks.shares.total(), picked(A, 0)));
  }

  bool factor(const Exec& exec, const Matrix& A, double floor, double notable_growth,
              const ProgressCallback& progress) override {
    fill_own_fronts(exec, A);
    const auto fill_shared = [&](std::size_t depth, SharedMatrices<Inner, Exec>& front) {
      for (int n = 0; n <= symmetry_.sides; ++n) {
        const Range part = listed_parts_.of(EntryPlaces::matrices * static_cast<int>(depth) + n);
        add_entries<Inner>(exec, listed_.data() + part.begin, part.size(),
                           n == 0 ? front.F11 : front.F21[n - 1]);
      }
    };
    const auto fill_compressed = [&](int front, const FrontTables<Inner>& tables) {
      for (int side = 0; side < symmetry_.sides; ++side) {
        const Range part = listed_parts_.of(compressed_parts_.at(front) + side);
        const Tile<Inner> columns = tables.factor_of(fronts_.schedule().fronts[front], side);
        set_to_zero(exec, columns);
        for_each_index("lytikos::move_entries", exec, part.size(),
                       PlaceEntries<Inner>{listed_.data() + part.begin, columns});
      }
    };
    return fronts_.factor(exec,
                          {Real<Inner>(floor), Real<Inner>(notable_growth), nullptr, compression_},
                          {fill_compressed, fill_shared}, progress,
                          /*keeps_updates=*/compression_ == 0);
  }

  double entries() const override { return comm_.sum(fronts_.entries()); }

  PivotSummary summary(const Exec& exec, double growth_limit, double negligible) const override {
    return fronts_.summary(exec, growth_limit, negligible);
  }

  double inverse_norm(const Exec& exec) override {
    const auto storage = take("lytikos::slots", kept_.size());
    const auto x = Tile<Inner>::contiguous(storage.get(), 1, kept_.size());
    const auto size = [&] {
      return comm_.max(maximum_over(exec, x.columns, SizeOfEntry<Inner>{x.data}));
    };
    for_each_index("lytikos::irregular_start", exec, x.columns,
                   IrregularStart<Inner>{x.data, kept_.begin});
    fronts_.solve(exec, x, /*transposed=*/true);
    add_scaled(exec, 1 / size(), x, 0, x);
    if (!symmetry_.hermitian) conjugate_tile(exec, x);
    fronts_.solve(exec, x);
    return size();
  }

  void solve(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, bool transposed,
             bool adds) override {
    comm_.check_interrupt();
    const Delivery<Exec>&in = transposed ? columns_ : rows_, &out = transposed ? rows_ : columns_;
    const Index m = b.columns;
    const auto own = take("lytikos::own_rows", m * b.rows),
               arrived = take("lytikos::kept_rows", m * kept_.size()),
               storage = take("lytikos::slots", m * kept_.size());
    const auto message = Tile<Inner>::contiguous(arrived.get(), m, kept_.size()),
               slots = Tile<Inner>::contiguous(storage.get(), m, kept_.size());

    // Each column is brought near 1, so that single precision can hold it.
    MoveVectors<Scalar, Inner> move{b,
                                    Tile<Inner>::contiguous(own.get(), m, b.rows),
                                    in.picks.items.data(),
                                    VectorMove::pack,
                                    transposed && symmetry_.hermitian,
                                    {}};
    for (Index j = 0; j < m; ++j)
      move.factors[j] =
          maximum_over(exec, b.rows, PickedSizes<Scalar>{b.data + j * b.stride, move.picks});
    comm_.max(move.factors, m);
    for (Index j = 0; j < m; ++j) move.factors[j] = normalizing_scale<double>(move.factors[j]);
    for_each_entry("lytikos::pack_vectors", exec, b.rows, m, move);
    transport_
        .exchange(exec, comm_, in.picks.shares.buffers(own.get(), m),
                  in.places.shares.buffers(arrived.get(), m))
        .wait();
    for_each_entry("lytikos::to_slots", exec, kept_.size(), m,
                   MoveSlots<Inner>{message, slots, in.places.items.data(), /*writes_slots=*/true});

    fronts_.solve(exec, slots, transposed);

    for_each_entry(
        "lytikos::from_slots", exec, kept_.size(), m,
        MoveSlots<Inner>{message, slots, out.places.items.data(), /*writes_slots=*/false});
    transport_
        .exchange(exec, comm_, out.places.shares.buffers(arrived.get(), m),
                  out.picks.shares.buffers(own.get(), m))
        .wait();
    for (Index j = 0; j < m; ++j) move.factors[j] = 1 / move.factors[j];
    move.vectors = x;
    move.picks = out.picks.items.data();
    move.move = adds ? VectorMove::add : VectorMove::assign;
    for_each_entry("lytikos::unpack_vectors", exec, x.rows, m, move);
    exec.fence();
  }

 private:
  std::shared_ptr<Inner> take(const char* label, Index count) const {
    std::shared_ptr<Inner> buffer;
    comm_.collectively([&] { buffer = pool_->template take<Inner, Exec>(label, count); });
    return buffer;
  }

  PickedEntries<Scalar> picked(const Matrix& A, Index first) const {
    return {A.stored().values(), entries_.picks.items.data() + first, symmetry_.hermitian};
  }

  /// A matrix with one side gives the entries whose row is eliminated first, as their mirror
  /// images.
  void plan_entries(const Exec& exec, const Matrix& A, const Analysis& analysis) {
    const auto list = [&](const auto& add) {
      int rank = 0;
      A.stored().for_each_on_host([&](Index row, Index column, int index) {
        int i = analysis.row_positions[row], j = analysis.column_positions[column];
        if (symmetry_.sides == 1 && i > j) return;
        if (symmetry_.sides == 1) std::swap(i, j);
        if (!analysis.kept.of(rank).contains(smaller(i, j)))
          rank = owner_among(analysis.kept, smaller(i, j));
        add(rank, Pick{index, analysis.row_exponents[row] + analysis.column_exponents[column]},
            EntryPlaces::address_of(i, j));
      });
    };
    entries_ = plan_delivery(exec, comm_, list, [&](Index* addresses, Index count) {
      EntryPlaces places(analysis, fronts_.schedule(), comm_.rank());
      places.resolve(addresses, count);
      std::vector<MatrixEntry<Inner>> listed;
      for (const auto& [row, column] : places.listed) listed.push_back({row, column, 0});
      listed_ = copy_to("lytikos::routes", exec, listed.data(), listed.size());
      listed_parts_ = places.parts;
      compressed_parts_ = places.compressed_parts;
    });
  }

  /// This rank's own entries go straight to their places. The others travel from one rank at a
  /// time.
  void fill_own_fronts(const Exec& exec, const Matrix& A) {
    const FrontTables<Inner>& tables = fronts_.tables();
    set_to_zero(exec,
                Tile<Inner>::contiguous(tables.factor, symmetry_.sides * tables.side_entries, 1));
    const auto move = [&](Index count, const PickedEntries<Scalar>& from, Inner* message,
                          const Index* places) {
      for_each_index(
          "lytikos::move_entries", exec, count,
          MoveEntries<Scalar, Inner>{from, message, places, tables.factor, listed_.data()});
    };
    for (int shift = 0; shift < comm_.size(); ++shift) {
      const int to = (comm_.rank() + shift) % comm_.size(),
                from = (comm_.rank() + comm_.size() - shift) % comm_.size();
      const Range sent = entries_.picks.shares.of(to), received = entries_.places.shares.of(from);
      const Index* const places = entries_.places.items.data() + received.begin;
      if (shift == 0) {
        move(sent.size(), picked(A, sent.begin), nullptr, places);
        continue;
      }
      Array<Inner, Exec> outgoing, incoming;
      comm_.collectively([&] {
        outgoing = allocate<Inner, Exec>("lytikos::entries", sent.size());
        incoming = allocate<Inner, Exec>("lytikos::entries", received.size());
      });
      move(sent.size(), picked(A, sent.begin), outgoing.data(), nullptr);
      Transfer transfer = transport_.receive(exec, comm_, incoming, from);
      transfer += transport_.send(exec, comm_, outgoing, to);
      transfer.wait();
      move(received.size(), {}, incoming.data(), places);
      exec.fence();
    }
  }

  double compression_;
  Communicator comm_;
  Transport<Exec> transport_;
  FrontSymmetry symmetry_;
  Range kept_;
  Multifrontal<Inner, Exec> fronts_;
  Delivery<Exec> rows_, columns_, entries_;
  /// The entries that wait for their fronts, as EntryPlaces lists them.
  Array<MatrixEntry<Inner>, Exec> listed_;
  Shares listed_parts_;
  std::map<int, int> compressed_parts_;
  std::shared_ptr<BufferPool> pool_ = BufferPool::make();
};

}  // namespace

template <class Scalar, class Exec>
auto MatrixFactor<Scalar, Exec>::make(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
                                      const Analysis& analysis, bool single, double compression)
    -> std::unique_ptr<MatrixFactor> {
  if (single)
    return std::make_unique<FrontsOfMatrix<Scalar, Single<Scalar>, Exec>>(exec, A, analysis,
                                                                          compression);
  return std::make_unique<FrontsOfMatrix<Scalar, Scalar, Exec>>(exec, A, analysis, compression);
}

#define INSTANTIATE(Scalar, Exec) template class MatrixFactor<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
