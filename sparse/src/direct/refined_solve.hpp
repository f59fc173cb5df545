// Solves for a block of right-hand sides with a MatrixFactor, and refines until each row holds.
#pragma once

#include <lytikos/core/buffer_pool.hpp>

#include "dense/internal/balance.hpp"
#include "dense/internal/copy.hpp"
#include "sparse/src/crs/row_block.hpp"
#include "sparse/src/direct/matrix_factor.hpp"
#include "sparse/src/kernels/maximum.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

/// Turns A x into b − A x, and |A| |x| into |A| |x| + |b|.
template <class Scalar>
struct CompleteResidual {
  const Scalar* b;
  Scalar *r, *terms;
  KOKKOS_FUNCTION void operator()(Index i) const {
    r[i] = b[i] - r[i];
    terms[i] += modulus(b[i]);
  }
};

/// A row's residual over its terms. Terms that are mere rounding beside the largest unknown count
/// that unknown in, as Arioli, Demmel and Duff propose.
template <class Scalar>
struct ErrorOfRow {
  const Scalar *r, *terms;
  const double* row_scales;
  double largest_term, negligible;

  KOKKOS_FUNCTION double operator()(Index i) const {
    const double size = row_scales[i] * real_part(terms[i]), error = row_scales[i] * modulus(r[i]);
    return error == 0 ? 0 : error / (size < negligible * largest_term ? size + largest_term : size);
  }
};

/// Turns random signs into a residual that rounding might have left. Its sizes vary, so that equal
/// rows do not cancel.
template <class Scalar>
struct PossibleResidual {
  const Scalar *signs, *terms;
  Scalar* r;
  KOKKOS_FUNCTION void operator()(Index i) const {
    const double size = 0.75 + 0.5 * double(i * 633 % 1024) / 1024;
    r[i] = signs[i] * size * (modulus(r[i]) + unit_roundoff<Scalar> * real_part(terms[i]));
  }
};

/// A or its transpose, and a factor of it. All calls are collective.
template <class Scalar, class Exec>
struct FactoredSystem final : DistributedOperator<Scalar, Exec> {
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  FactoredSystem(const SparseMatrix<Scalar, Exec>& matrix, MatrixFactor<Scalar, Exec>& its_factor,
                 bool transposes)
      : A(matrix), factor(its_factor), transposed(transposes) {}

  const Communicator& comm() const override { return A.comm(); }
  Index local_size() const override { return A.local_size(); }
  bool is_symmetric() const override { return false; }
  bool is_judged_by_residual() const override { return true; }

  /// GMRES works on R A F⁻¹ R⁻¹, so that it weighs all rows alike.
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    correction_for(exec, x, Vector(work, local_size()));
    A.stored(transposed).apply(exec, ConstVector(work, local_size()), y);
    weigh(exec, y, y, /*divides=*/false);
  }
  /// y = F⁻¹ R⁻¹ x.
  void correction_for(const Exec& exec, const ConstVector& x, const Vector& y) const {
    weigh(exec, x, y, /*divides=*/true);
    const auto column = Tile<Scalar>::contiguous(y.data(), local_size(), 1);
    factor.solve(exec, column, column, transposed, /*adds=*/false);
  }
  void weigh(const Exec& exec, const ConstVector& x, const Vector& y, bool divides) const {
    for_each_index("lytikos::weigh", exec, local_size(),
                   Weigh{x.data(), y.data(), row_scales, divides});
  }
  struct Weigh {
    const Scalar* from;
    Scalar* to;
    const double* scales;
    bool divides;
    KOKKOS_FUNCTION void operator()(Index i) const {
      to[i] = from[i] * (divides ? 1 / scales[i] : scales[i]);
    }
  };

  const SparseMatrix<Scalar, Exec>& A;
  MatrixFactor<Scalar, Exec>& factor;
  bool transposed;
  /// R and C⁻¹, and the largest entry of R A C.
  const double *row_scales = nullptr, *column_sizes = nullptr;
  double largest_entry = 1;
  /// Room for a vector.
  Scalar* work = nullptr;
};

/// Returns whether refinement with an approximate factor quickly removes any error. If so, the
/// matrix is regular, and has the factor's inertia. A singular vector has about n^(−1/2) of a
/// random one, so the error must fall far below that.
template <class Scalar, class Exec>
bool refinement_contracts(const Exec& exec, const FactoredSystem<Scalar, Exec>& system,
                          BufferPool& pool) {
  using Local = Vectors<Scalar, Exec>;
  const Index size = system.local_size();
  std::shared_ptr<Scalar> storage;
  system.comm().collectively(
      [&] { storage = pool.take<Scalar, Exec>("lytikos::residuals", 2 * size); });
  const Array<Scalar, Exec> error(storage.get(), size), product(storage.get() + size, size);
  const auto column = Tile<Scalar>::contiguous(product.data(), size, 1);
  Local::randomize(exec, system.A.rows().begin, error);
  for_each_index("lytikos::weigh", exec, size,
                 typename FactoredSystem<Scalar, Exec>::Weigh{
                     error.data(), error.data(), system.column_sizes, /*divides=*/true});
  for (int pass = 0; pass < 10; ++pass) {
    system.A.apply(exec, error, product);
    system.factor.solve(exec, column, column, /*transposed=*/false, /*adds=*/false);
    Local::combine(exec, error, {{1.0, error}, {-1.0, product}});
    const double largest = system.comm().max(
        maximum_over(exec, size, SizeOfEntry<Scalar>{error.data(), system.column_sizes}));
    if (largest * std::sqrt(system.A.order()) < 1e-3) return true;
  }
  return false;
}

template <class Scalar, class Exec>
class RefinedSolve {
  using Vector = Array<Scalar, Exec>;
  using Local = Vectors<Scalar, Exec>;

 public:
  /// A larger backward error fails the solve.
  static constexpr double acceptable = 5e-13;

  RefinedSolve(const Exec& exec, const FactoredSystem<Scalar, Exec>& system, BufferPool& pool,
               Tile<Scalar> b, Tile<Scalar> x)
      : exec_(exec),
        system_(system),
        comm_(system.comm()),
        b_(b),
        x_(x),
        reports_(b.columns),
        strict_errors_(b.columns) {
    comm_.collectively([&] {
      storage_ = pool.take<Scalar, Exec>("lytikos::residuals", b.rows * (b.columns + 2));
    });
    r_ = Tile<Scalar>::contiguous(storage_.get(), b.rows, b.columns);
    terms_ = Vector(r_.data + r_.size(), b.rows);
    system_.work = terms_.data() + b.rows;
  }

  /// Returns whether every column has an acceptable backward error, or is past help.
  bool run() {
    system_.factor.solve(exec_, b_, x_, system_.transposed, /*adds=*/false);
    for (Index j = 0; j < b_.columns; ++j) measure(j);
    std::vector<bool> is_open(b_.columns, true);
    for (int pass = 0; pass < 30; ++pass) {
      for (Index j = 0; j < b_.columns; ++j) {
        is_open[j] = is_open[j] && strict_errors_[j] > rounding && std::isfinite(strict_errors_[j]);
        if (!is_open[j]) Local::clear(exec_, column(r_, j));
      }
      if (std::find(is_open.begin(), is_open.end(), true) == is_open.end()) break;
      system_.factor.solve(exec_, r_, x_, system_.transposed, /*adds=*/true);
      for (Index j = 0; j < b_.columns; ++j) is_open[j] = is_open[j] && gains_by(j, 4);
    }
    bool is_done = true;
    for (Index j = 0; j < b_.columns; ++j) {
      for (int cycle = 0; cycle < 4 && is_done && needs_more(j, acceptable / 10); ++cycle) {
        if (!correct_by_gmres(j)) break;
      }
      is_done = is_done &&
                (reports_[j].backward_error <= acceptable || std::isinf(largest(column(b_, j))));
    }
    return is_done;
  }

  /// Solves once more, for the residual and the rounding in it, with random signs.
  void estimate_errors() {
    for (Index j = 0; j < b_.columns; ++j) {
      find_residual(j);
      Local::randomize(exec_, system_.A.rows().begin, Vector(system_.work, b_.rows));
      for_each_index("lytikos::possible_residual", exec_, b_.rows,
                     PossibleResidual<Scalar>{system_.work, terms_.data(), column(r_, j).data()});
    }
    system_.factor.solve(exec_, r_, r_, system_.transposed, /*adds=*/false);
    for (Index j = 0; j < b_.columns; ++j)
      reports_[j].error_estimate = share_of(largest(column(r_, j)), largest(column(x_, j)));
  }

  std::vector<KrylovReport>& reports() { return reports_; }

 private:
  /// What rounding in the residual alone may leave.
  static constexpr double rounding = 16 * unit_roundoff<Scalar>;

  static double share_of(double part, double whole) {
    return part == 0 ? 0 : nan_as_infinity(part / whole);
  }
  static Vector column(Tile<Scalar> tile, Index j) {
    return Vector(tile.data + j * tile.stride, tile.rows);
  }
  double largest(const Vector& x, const double* factors = nullptr) const {
    return comm_.max(maximum_over(exec_, b_.rows, SizeOfEntry<Scalar>{x.data(), factors}));
  }
  bool needs_more(Index j, double limit) const {
    return reports_[j].backward_error > limit && std::isfinite(reports_[j].backward_error);
  }

  void find_residual(Index j) {
    const RowBlock<Scalar, Exec>& A = system_.A.stored(system_.transposed);
    A.apply(exec_, column(x_, j), column(r_, j));
    A.apply_moduli(exec_, column(x_, j), terms_);
    for_each_index(
        "lytikos::residual", exec_, b_.rows,
        CompleteResidual<Scalar>{column(b_, j).data(), column(r_, j).data(), terms_.data()});
  }

  double length_of(const Vector& x, double size) const {
    const Vector scaled(system_.work, b_.rows);
    const double scale = normalizing_scale<double>(size);
    Local::combine(exec_, scaled, {{scale, x}});
    return std::sqrt(comm_.sum(Local::products(exec_, scaled, scaled).left_squared)) / scale;
  }

  void measure(Index j) {
    find_residual(j);
    const Vector r = column(r_, j), b = column(b_, j);
    ErrorOfRow<Scalar> error{r.data(), terms_.data(), system_.row_scales,
                             system_.largest_entry * largest(column(x_, j), system_.column_sizes),
                             0};
    strict_errors_[j] = comm_.max(maximum_over(exec_, b_.rows, error));
    error.negligible = smaller(1000.0 * system_.A.order() * unit_roundoff<Scalar>, 1e-8);
    const double size = largest(r);
    KrylovReport& report = reports_[j];
    report.backward_error =
        larger(comm_.max(maximum_over(exec_, b_.rows, error)), share_of(size, largest(terms_)));
    report.residual = report.scaled_residual =
        share_of(length_of(r, size), length_of(b, largest(b)));
    if (report.history.empty()) report.history.push_back(report.residual == 0 ? 0 : 1);
    report.history.push_back(report.residual);
    ++report.iterations;
  }

  /// Measures anew, and returns whether either error has fallen by `factor`.
  bool gains_by(Index j, double factor) {
    const double before = reports_[j].backward_error, strict_before = strict_errors_[j];
    measure(j);
    return (reports_[j].backward_error < before / factor && before > rounding) ||
           strict_errors_[j] < strict_before / factor;
  }

  bool correct_by_gmres(Index j) {
    const Vector r = column(r_, j), y = system_.A.make_vector(exec_);
    find_residual(j);
    system_.weigh(exec_, r, r, /*divides=*/false);
    reports_[j].iterations += gmres(exec_, system_, r, y, {1e-7, 30}).iterations;
    system_.correction_for(exec_, y, y);
    Local::combine(exec_, column(x_, j), {{1.0, column(x_, j)}, {1.0, y}});
    return gains_by(j, 10);
  }

  const Exec& exec_;
  FactoredSystem<Scalar, Exec> system_;
  const Communicator& comm_;
  Tile<Scalar> b_, x_, r_;
  std::shared_ptr<Scalar> storage_;
  Vector terms_;
  std::vector<KrylovReport> reports_;
  /// The backward errors with no row taken for mere rounding.
  std::vector<double> strict_errors_;
};

}  // namespace lytikos
