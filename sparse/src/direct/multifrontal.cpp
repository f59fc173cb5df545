#include "sparse/src/direct/multifrontal.hpp"

#include <lytikos/core/region.hpp>

#include "sparse/src/direct/shared_front.hpp"
#include "sparse/src/direct/subtree.hpp"

namespace lytikos {
namespace {

/// Adds up a rank's pivots.
struct PivotTally {
  double negligible;
  /// The negative, zero and positive pivots, and the sum of their logarithms.
  std::array<double, 4> sums{};
  double smallest = infinity;

  void add(double value) {
    ++sums[std::fabs(value) <= negligible ? 1 : value < 0 ? 0 : 2];
    sums[3] += std::log(std::fabs(value));
    smallest = std::isfinite(value) ? smaller(smallest, std::fabs(value)) : -1;
  }

  /// The two eigenvalues of a block of order 2 have opposite signs, and about the same size.
  template <class Scalar>
  void add(const Pivot<Scalar>* pivot) {
    if (pivot->partner == 0) return add(std::copysign(modulus(pivot->own), real_part(pivot->own)));
    const Pivot<Scalar>& other = pivot[pivot->partner];
    const auto wide = [](const Scalar& x) { return scalar_cast<Double<Scalar>>(x); };
    add(pivot->partner * std::sqrt(modulus(wide(pivot->own) * wide(other.own) -
                                           wide(pivot->other) * wide(other.other))));
  }
};

}  // namespace

template <class Scalar, class Exec>
struct Multifrontal<Scalar, Exec>::State {
  Communicator comm;
  FrontSymmetry symmetry;
  std::optional<Subtree<Scalar, Exec>> subtree = {};
  /// From the root down.
  std::vector<SharedFront<Scalar, Exec>> shared = {};
  /// For each unknown of the subtree's boundary, its row in the shared front above.
  std::vector<int> below_shared = {};
  /// By Front::first_pivot.
  std::vector<int> slots = {};
  Index right_hand_sides = 0;

  /// For work in which groups of ranks communicate, and each throws as one.
  void together(const std::function<void()>& work) const { comm.collectively(work); }

  void reserve(Index count) {
    right_hand_sides = 0;
    together([&] {
      for (auto& front : shared) front.reserve(count);
    });
    comm.collectively([&] { subtree->reserve(count); });
    right_hand_sides = count;
  }
};

template <class Scalar, class Exec>
Multifrontal<Scalar, Exec>::Multifrontal(const Exec& exec, const Communicator& comm,
                                         AssemblyTree tree, FrontSymmetry symmetry, bool compresses)
    : state_(new State{comm, symmetry}) {
  State& s = *state_;
  s.together([&] {
    Communicator group = comm;
    for (AssemblyTree::Shared& front : tree.shared) {
      const int child = front.child;
      s.shared.emplace_back(exec, group, std::move(front), symmetry);
      group = group.split(child, comm.rank());
    }
  });
  comm.collectively([&] {
    for (const Front& front : tree.fronts) {
      const auto first = tree.places.begin() + front.first_row;
      s.slots.insert(s.slots.end(), first, first + front.pivots);
      if (front.parent < 0) s.below_shared.assign(first + front.pivots, first + front.rows());
    }
    s.subtree.emplace(exec, std::move(tree), symmetry, compresses);
  });
}

template <class Scalar, class Exec>
Multifrontal<Scalar, Exec>::~Multifrontal() = default;

template <class Scalar, class Exec>
const FrontTables<Scalar>& Multifrontal<Scalar, Exec>::tables() const {
  return state_->subtree->tables();
}

template <class Scalar, class Exec>
const FrontSchedule& Multifrontal<Scalar, Exec>::schedule() const {
  return state_->subtree->schedule();
}

template <class Scalar, class Exec>
double Multifrontal<Scalar, Exec>::entries() const {
  double sum = state_->subtree->entries();
  for (const SharedFront<Scalar, Exec>& front : state_->shared) sum += front.entries();
  return sum;
}

template <class Scalar, class Exec>
bool Multifrontal<Scalar, Exec>::factor(const Exec& exec, const PivotRules<Scalar>& rules,
                                        const Fill& fill, const ProgressCallback& progress,
                                        bool keeps_updates) {
  State& s = *state_;
  std::vector<ChildUpdate<Scalar>> child;
  s.comm.collectively([&] {
    const auto own = s.subtree->factor(exec, rules, fill.compressed, [&](double share) {
      s.comm.check_own_interrupt();
      if (progress) progress(share);
    });
    const BlockCyclic whole{own[0].rows, larger<Index>(own[0].rows, 1)};
    for (int side = 0; side < s.symmetry.sides; ++side)
      child.push_back({own[side], whole, whole, &s.below_shared});
  });

  std::vector<MatrixOn<Scalar, Exec>> updates;
  bool failed = false;
  for (auto depth = static_cast<std::size_t>(s.comm.max(s.shared.size())); depth-- > 0;) {
    s.together([&] {
      if (depth >= s.shared.size()) return;
      SharedFront<Scalar, Exec>& front = s.shared[depth];
      auto assembled = front.make_matrices();
      fill.shared(depth, assembled);
      for (int side = 0; side < s.symmetry.sides; ++side)
        front.add_child(exec, side, child[side], assembled);
      s.subtree->free_updates();
      updates.clear();
      updates = front.eliminate(exec, std::move(assembled));
      for (int side = 0; side < s.symmetry.sides; ++side) {
        const Distribution& layout = updates[side].distribution();
        child[side] = {updates[side].tile(), layout.rows(), layout.columns(),
                       &front.front().in_parent};
      }
      if (rules.compression > 0) front.compress(exec, rules.compression);
      failed = failed || !front.factor();
    });
  }
  if (!keeps_updates) s.subtree->free_updates();
  return !s.comm.any(failed);
}

template <class Scalar, class Exec>
PivotSummary Multifrontal<Scalar, Exec>::summary(const Exec& exec, double growth_limit,
                                                 double negligible) const {
  const State& s = *state_;
  PivotSummary summary;
  PivotTally tally{negligible};
  s.comm.collectively([&] {
    const Region region("lytikos::pivots");
    std::vector<Pivot<Scalar>> pivots(s.slots.size());
    download(exec, pivots.data(), tables().pivots, pivots.size());
    for (const Front& front : schedule().fronts) {
      for (int n = front.first_pivot; n < front.first_pivot + front.pivots; ++n) {
        tally.add(&pivots[n]);
        summary.growth = larger<double>(summary.growth, pivots[n].growth);
        for (int side = 0; side < s.symmetry.sides && pivots[n].growth > growth_limit; ++side)
          summary.doubtful_slots.push_back(s.slots[front.first_pivot + pivots[n].origin[side]]);
      }
    }
  });
  s.together([&] {
    for (const SharedFront<Scalar, Exec>& front : s.shared) {
      const std::vector<int>& slots = front.front().slots;
      const bool overflowed = front.factor().failure().status == Status::not_finite;
      std::vector<double> values =
          overflowed ? std::vector<double>{NAN} : front.factor().pivot_values(exec);
      for (const double value : slots.empty() ? std::vector<double>() : values) tally.add(value);
      const double growth = front.front().in_parent.empty() ? 0 : front.largest_multiplier(exec);
      summary.growth = larger(summary.growth, growth);
      if (growth > growth_limit)
        summary.doubtful_slots.insert(summary.doubtful_slots.end(), slots.begin(), slots.end());
    }
  });
  s.comm.sum(tally.sums.data(), tally.sums.size());
  const auto count = [&](int sign) { return static_cast<Index>(tally.sums[sign + 1]); };
  summary.inertia = {count(-1), count(0), count(1)};
  summary.growth = s.comm.max(summary.growth);
  summary.log_determinant = tally.sums[3];
  summary.smallest = s.comm.all_reduce(Reduction::min, tally.smallest);
  if (summary.smallest < 0) summary.smallest = NAN;
  return summary;
}

template <class Scalar, class Exec>
void Multifrontal<Scalar, Exec>::solve(const Exec& exec, Tile<Scalar> x, bool transposed) {
  State& s = *state_;
  if (x.rows > s.right_hand_sides) s.reserve(x.rows);
  const int side = transposed ? s.symmetry.other(0) : 0;
  const Queue<Scalar, Exec> queue(exec, Kernels::automatic);
  Tile<Scalar> handed = s.subtree->forward(queue, x, side);
  const int* rows = s.subtree->in_parent();
  for (auto front = s.shared.rbegin(); front != s.shared.rend(); ++front) {
    handed = front->forward(queue, x, side, handed, rows);
    rows = front->in_parent();
  }
  s.together([&] {
    for (auto& front : s.shared) handed = front.backward(queue, x, side, handed);
  });
  s.subtree->backward(queue, x, side, handed);
}

#define INSTANTIATE(Scalar, Exec) template class Multifrontal<Scalar, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
