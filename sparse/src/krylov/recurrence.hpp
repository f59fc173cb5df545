#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/krylov.hpp>

#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

/// What every method works on.
template <class Scalar, class Exec>
struct System {
  const Exec& exec;
  const DistributedOperator<Scalar, Exec>& A;
  const Operator<Scalar, Exec>* preconditioner;
  Array<Scalar, Exec> x;
  /// (b − Ax) / scale. A method starts from a unit vector, so that no product over- or underflows.
  Array<Scalar, Exec> r = {};
  double scale = 1;

  Array<Scalar, Exec> make_vector(int stagger) const {
    return Vectors<Scalar, Exec>::make("lytikos::krylov_vector", A.local_size(), stagger);
  }

  /// Random signs, which differ for each `draw` and do not depend on how the ranks share them.
  /// Collective.
  void randomize(const Array<Scalar, Exec>& v, Index draw) const {
    const std::vector<Index> sizes = A.comm().all_gather(A.local_size());
    const Index before = std::accumulate(sizes.begin(), sizes.begin() + A.comm().rank(), Index{0});
    Vectors<Scalar, Exec>::randomize(exec, before + (draw % 4096 << 50), v);
  }

  /// One global sum, which takes `extra` along.
  Products sum(const Products& own, double* extra = nullptr) const {
    std::array terms{own.dot.real(), own.dot.imag(), own.left_squared, own.right_squared,
                     extra ? *extra : 0};
    A.comm().sum(terms.data(), terms.size());
    if (extra) *extra = terms[4];
    return {{terms[0], terms[1]}, terms[2], terms[3]};
  }
};

/// Scales v to a unit vector, and returns the norm that it had. No square over- or underflows.
template <class Scalar, class Exec>
double normalize(const Exec& exec, const Communicator& comm,
                 const Kokkos::View<Scalar*, typename Exec::memory_space>& v) {
  using Local = Vectors<Scalar, Exec>;
  const double magnitude = comm.sum(Local::magnitude(exec, v));
  if (magnitude == 0 || !std::isfinite(magnitude)) return magnitude;
  const double unit = std::clamp(magnitude, smallest_normal<Scalar>, 1 / smallest_normal<Scalar>);
  Local::combine(exec, v, {{1 / unit, v}});
  const double norm = std::sqrt(comm.sum(Local::products(exec, v, v).left_squared));
  Local::combine(exec, v, {{1 / norm, v}});
  return unit * norm;
}

/// Whether the cosine of the angle between the two vectors exceeds `least`. NaN does not.
inline bool is_sound(const Products& products, double least) {
  return modulus(products.dot) >
         least * std::sqrt(products.left_squared) * std::sqrt(products.right_squared);
}

/// The steps of one method. Its constructor allocates all that it needs, and does not communicate.
class Recurrence {
 public:
  virtual ~Recurrence() = default;
  /// Forgets all but x and r.
  virtual void start() = 0;
  /// Returns the new ‖r‖₂, or nothing at a breakdown, which leaves x usable.
  virtual std::optional<double> step() = 0;
  /// Whether x and r are up to date after each step. Otherwise only `settle` updates x.
  virtual bool has_residual() const { return true; }
  virtual void settle() {}
  /// Whether it has no room for another step.
  virtual bool is_full() const { return false; }
  /// Whether its coefficients no longer tell of the residual, so that it would stall.
  virtual bool is_blind() const { return false; }
};

}  // namespace lytikos
