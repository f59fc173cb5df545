// The residual of each row beside that row's own terms, (|A| |x| + |b|)ᵢ.
//
// An operator gives only products, so |A| |x| is estimated from products with x times random
// factors. No factor exceeds 1, so the estimate errs on the strict side.
#pragma once

#include <lytikos/core/launch.hpp>

#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

/// A number between −1 and 1 for each index, by the mixing function of SplitMix64.
KOKKOS_INLINE_FUNCTION double random_number(Index index) {
  std::uint64_t bits = (static_cast<std::uint64_t>(index) + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-52 - 1;
}

/// Returns the largest figure(i) on any rank, or zero if that is more. Collective.
template <class Exec, class Figure>
double largest_figure(const Exec& exec, const Communicator& comm, Index count,
                      const Figure& figure) {
  double largest = 0;
  Kokkos::parallel_reduce("lytikos::largest_figure", Indices<Exec>(exec, 0, count), figure,
                          Kokkos::Max<double>(largest));
  return comm.max(larger(largest, 0.0));
}

/// All calls are collective. They are public because nvcc allows no kernel in a private function.
template <class Scalar, class Exec>
class RowErrors {
  using Vector = Array<Scalar, Exec>;
  using Figures = Array<double, Exec>;
  static constexpr double roundoff = unit_roundoff<Scalar>;

 public:
  RowErrors(const System<Scalar, Exec>& system, const Array<const Scalar, Exec>& b)
      : system_(system), b_(b), size_(system.A.local_size()) {
    const Communicator& comm = system.A.comm();
    const std::vector<Index> sizes = comm.all_gather(size_);
    first_row_ = std::accumulate(sizes.begin(), sizes.begin() + comm.rank(), Index{0});
    order_ = std::accumulate(sizes.begin(), sizes.end(), Index{0});
    comm.collectively([&] {
      for (Vector* each : {&residual_, &scratch_}) *each = system.make_vector(0);
      for (Figures* each : {&row_sizes_, &terms_, &weights_})
        *each = allocate<double, Exec>("lytikos::row_errors", size_);
    });
    estimate_moduli(nullptr, row_sizes_);
  }

  Index order() const { return order_; }
  /// The largest of the rows' errors, and their 2-norm, as `measure` last found them.
  double worst() const { return worst_; }
  double norm() const { return norm_; }
  /// b − Ax, with zeros in the rows where that is mere rounding.
  const Vector& residual() const { return residual_; }

  void measure() {
    const Exec& exec = system_.exec;
    const Communicator& comm = system_.A.comm();
    estimate_moduli(system_.x.data(), terms_);
    system_.A.apply(exec, system_.x, residual_);
    const Scalar* b = b_.data();
    const double *row_sizes = row_sizes_.data(), floor = least_unknown();
    Scalar* r = residual_.data();
    double *terms = terms_.data(), *errors = weights_.data(), squares = 0;
    Kokkos::parallel_reduce(
        "lytikos::row_errors", Indices<Exec>(exec, 0, size_),
        KOKKOS_LAMBDA(Index i, double& sum) {
          terms[i] += modulus(b[i]) + row_sizes[i] * floor;
          const Scalar difference = b[i] - r[i];
          errors[i] = difference == Scalar(0) ? 0 : nan_as_infinity(modulus(difference) / terms[i]);
          r[i] = errors[i] > 4 * roundoff ? difference : Scalar(0);
          sum += errors[i] * errors[i] + roundoff * roundoff;
        },
        squares);
    norm_ = std::sqrt(comm.sum(squares));
    worst_ = largest_figure(
        exec, comm, size_,
        KOKKOS_LAMBDA(Index i, double& most) { most = larger(most, errors[i]); });
  }

  /// Returns weights that bring each row's terms to 1, or else each row's entries. They last until
  /// the next call.
  Figures weights(bool of_terms) const {
    const double* sizes = of_terms ? terms_.data() : row_sizes_.data();
    double* weights = weights_.data();
    for_each_index(
        "lytikos::row_weights", system_.exec, size_,
        KOKKOS_LAMBDA(Index i) { weights[i] = sizes[i] > DBL_MIN ? 1 / sizes[i] : 0; });
    return weights_;
  }

  /// Returns each row's terms times a random number whose variance is 1.
  Vector random_terms() const {
    const double* terms = terms_.data();
    Scalar* out = scratch_.data();
    const Index first = first_row_ + (Index{15} << 50);
    for_each_index(
        "lytikos::random_terms", system_.exec, size_, KOKKOS_LAMBDA(Index i) {
          out[i] = make_scalar<Scalar>(1.732 * random_number(first + i) * terms[i], 0.0);
        });
    return scratch_;
  }

  /// Whether each row sums to zero but for rounding, as in a Laplacian with no fixed value.
  bool rows_sum_to_zero() const {
    Scalar *ones = scratch_.data(), *sums = residual_.data();
    const double* row_sizes = row_sizes_.data();
    for_each_index(
        "lytikos::ones", system_.exec, size_, KOKKOS_LAMBDA(Index i) { ones[i] = Scalar(1); });
    system_.A.apply(system_.exec, scratch_, residual_);
    return 0 == largest_figure(
                    system_.exec, system_.A.comm(), size_, KOKKOS_LAMBDA(Index i, double& most) {
                      most = larger(most, modulus(sums[i]) - 32 * roundoff * row_sizes[i]);
                    });
  }

  double largest_entry(const Vector& v) const {
    const Scalar* entries = v.data();
    return largest_figure(
        system_.exec, system_.A.comm(), size_, KOKKOS_LAMBDA(Index i, double& most) {
          most = larger(most, nan_as_infinity(modulus(entries[i])));
        });
  }

  /// Sets `moduli` to an estimate of |A| |x|, where a null x stands for ones.
  void estimate_moduli(const Scalar* x, const Figures& moduli) const {
    constexpr Index draws = 6;
    Scalar *in = scratch_.data(), *image = residual_.data();
    double* most = moduli.data();
    for (Index draw = 0; draw < draws; ++draw) {
      const Index first = first_row_ + (draw << 50);
      for_each_index(
          "lytikos::random_factors", system_.exec, size_, KOKKOS_LAMBDA(Index i) {
            const double number = random_number(first + i),
                         factor = (number + (number < 0 ? -1 : 1)) / 2;
            in[i] = Real<Scalar>(factor) * (x ? x[i] : Scalar(1));
          });
      system_.A.apply(system_.exec, scratch_, residual_);
      for_each_index(
          "lytikos::largest_image", system_.exec, size_, KOKKOS_LAMBDA(Index i) {
            most[i] = larger<double>(draw == 0 ? 0 : most[i], modulus(image[i]));
          });
    }
  }

  /// A solution may decay without end, so unknowns below some size count as having that size. It is
  /// √ε times the smallest unknowns in any row where b is not zero.
  double least_unknown() const {
    const Scalar* b = b_.data();
    const double *row_sizes = row_sizes_.data(), *terms = terms_.data();
    const double largest = largest_entry(system_.x);
    const double spread = largest_figure(
        system_.exec, system_.A.comm(), size_, KOKKOS_LAMBDA(Index i, double& most) {
          if (b[i] != Scalar(0))
            most = larger(most, row_sizes[i] / (terms[i] + modulus(b[i])) * largest);
        });
    return largest * larger(std::sqrt(roundoff) / larger(spread, 1.0), roundoff * roundoff);
  }

 private:
  const System<Scalar, Exec>& system_;
  Array<const Scalar, Exec> b_;
  Index size_, first_row_ = 0, order_ = 0;
  Vector residual_, scratch_;
  Figures row_sizes_, terms_, weights_;
  double worst_ = 0, norm_ = 0;
};

}  // namespace lytikos
