#include <algorithm>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/dense/batch.hpp>

namespace lytikos {
namespace {

/// A matrix that is stored by rows.
template <class Scalar>
struct SmallMatrix {
  Scalar* data;
  int rows, columns;

  KOKKOS_FUNCTION Scalar& operator()(int i, int j) const { return data[Index{i} * columns + j]; }
  KOKKOS_FUNCTION SmallMatrix number(Index n) const {
    return {data + n * rows * columns, rows, columns};
  }
  KOKKOS_FUNCTION void swap_rows(int one, int other) const {
    for (int j = 0; j < columns && one != other; ++j) {
      const Scalar kept = (*this)(one, j);
      (*this)(one, j) = (*this)(other, j);
      (*this)(other, j) = kept;
    }
  }
};

template <class Scalar>
struct FactorSmall {
  using Matrix = SmallMatrix<Scalar>;
  Matrix first;
  bool is_lu, lower;
  int* pivots;
  /// Room for each row's size.
  Real<Scalar>* sizes;
  BatchOutcome* outcomes;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Matrix a = first.number(number);
    Real<Scalar>* const own = sizes + number * a.rows;
    BatchOutcome& outcome =
        outcomes[number] = {{Status::ok, -1}, !is_lu && !lower && is_asymmetric(a), 0};
    for (int i = 0; i < a.rows; ++i) {
      own[i] = 0;
      for (int j = 0; j < (is_lu ? a.rows : i + 1); ++j) own[i] += abs1(a(i, j)) / a.rows;
      if (!is_finite(own[i])) outcome.failure.status = Status::not_finite;
    }
    if (outcome.failure.status == Status::ok)
      outcome.failure = is_lu ? by_lu(a, pivots + number * a.rows, own) : by_cholesky(a);
    for (int k = 0; k < a.rows; ++k)
      outcome.log_determinant += (is_lu ? 1 : 2) * log(double{modulus(a(k, k))});
  }

  KOKKOS_FUNCTION static Real<Scalar> rounding_in(const Matrix& a, Real<Scalar> terms) {
    return Real<Scalar>(4 * a.rows * unit_roundoff<Scalar>) * terms;
  }

  KOKKOS_FUNCTION static bool is_asymmetric(const Matrix& a) {
    bool is_given = false, differs = false, has_complex_diagonal = false;
    const double tolerance = larger(2e-5, 1000.0 * unit_roundoff<Scalar>);
    for (int i = 0; i < a.rows; ++i) {
      has_complex_diagonal |= modulus(imaginary_part(a(i, i))) > tolerance * modulus(a(i, i));
      for (int j = 0; j < i; ++j) {
        const double gap = modulus(a(j, i) - conjugate(a(i, j))) / tolerance;
        is_given |= abs1(a(j, i)) > 0;
        differs |= gap / modulus(a(i, i)) > modulus(a(j, j)) / gap;
      }
    }
    return has_complex_diagonal || (is_given && differs);
  }

  /// The pivot is the largest entry beside the size of its row, which undoes a bad scaling of rows.
  KOKKOS_FUNCTION static Failure by_lu(const Matrix& a, int* swaps, Real<Scalar>* row_sizes) {
    for (int k = 0; k < a.rows; ++k) {
      int best = k;
      Real<Scalar> largest = 0, terms = 0;
      for (int i = k; i < a.rows; ++i) {
        const Real<Scalar> size = abs1(a(i, k)) / row_sizes[i];
        best = size > largest ? i : best;
        largest = size > largest ? size : largest;
      }
      a.swap_rows(k, swaps[k] = best);
      row_sizes[best] = row_sizes[k];
      for (int j = 0; j < k; ++j) terms += abs1(a(k, j)) * abs1(a(j, k));
      if (!(abs1(a(k, k)) > rounding_in(a, terms))) return {Status::singular, k};
      for (int i = k + 1; i < a.rows; ++i) {
        const Scalar multiplier = a(i, k) /= a(k, k);
        for (int j = k + 1; j < a.rows; ++j) a(i, j) -= multiplier * a(k, j);
      }
    }
    return {Status::ok, -1};
  }

  /// It keeps Lᴴ above the diagonal.
  KOKKOS_FUNCTION static Failure by_cholesky(const Matrix& a) {
    for (int i = 0; i < a.rows; ++i) {
      for (int j = 0; j <= i; ++j) {
        Scalar sum = 0;
        for (int k = 0; k < j; ++k) sum += a(i, k) * conjugate(a(j, k));
        const Scalar rest = a(i, j) - sum;
        if (i == j && !(real_part(rest) > rounding_in(a, abs1(sum))))
          return {real_part(rest) > 0 ? Status::singular : Status::not_positive_definite, i};
        a(i, j) = i == j ? Scalar(Real<Scalar>(sqrt(double{real_part(rest)})))
                         : rest / real_part(a(j, j));
        a(j, i) = conjugate(a(i, j));
      }
    }
    return {Status::ok, -1};
  }
};

template <class Scalar>
struct SolveSmall {
  using Matrix = SmallMatrix<Scalar>;
  Matrix factors, sides;
  /// It is null for Cholesky.
  const int* pivots;
  Op op;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Matrix a = factors.number(number), b = sides.number(number);
    const int n = a.rows;
    const int* const swaps = pivots ? pivots + number * n : nullptr;
    for (int k = 0; swaps && op == Op::plain && k < n; ++k) b.swap_rows(k, swaps[k]);
    for (int i = 0; i < n; ++i) substitute(a, b, i, 0, i, swaps && op == Op::plain);
    for (int i = n; i-- > 0;) substitute(a, b, i, i + 1, n, swaps && op != Op::plain);
    for (int k = n; swaps && op != Op::plain && k-- > 0;) b.swap_rows(k, swaps[k]);
  }

  /// Finds row i of the solution from its rows `begin` to `end`.
  KOKKOS_FUNCTION void substitute(const Matrix& a, const Matrix& b, int i, int begin, int end,
                                  bool has_unit_diagonal) const {
    const auto entry = [&](int k) {
      return op == Op::plain ? a(i, k) : op == Op::adjoint ? conjugate(a(k, i)) : a(k, i);
    };
    for (int j = 0; j < b.columns; ++j) {
      Scalar rest = b(i, j);
      for (int k = begin; k < end; ++k) rest -= entry(k) * b(k, j);
      b(i, j) = has_unit_diagonal ? rest : rest / entry(i);
    }
  }
};

}  // namespace

template <class Scalar, class Exec>
FactorBatch<Scalar, Exec>::FactorBatch(const Exec& exec, Factorization kind, Index order,
                                       Index count, Array<Scalar, Exec> entries, bool lower)
    : is_lu_(kind == Factorization::lu), order_(order), entries_(std::move(entries)) {
  require(is_lu_ || kind == Factorization::cholesky, "a batch is factored by LU or by Cholesky");
  require(order >= 0 && order <= INT32_MAX && count >= 0 &&
              double(order) * double(order) * double(count) == double(entries_.size()),
          "a batch must hold the entries of all its matrices");
  outcomes_.resize(count);
  pivots_ = allocate<int, Exec>("lytikos::pivots", is_lu_ ? order : 0, count);
  const auto sizes = allocate<Real<Scalar>, Exec>("lytikos::row_sizes", order, count);
  const auto outcomes = allocate<BatchOutcome, Exec>("lytikos::outcomes", count);
  const auto n = static_cast<int>(order);
  for_each_index(
      "lytikos::factor_batch", exec, count,
      FactorSmall<Scalar>{
          {entries_.data(), n, n}, is_lu_, lower, pivots_.data(), sizes.data(), outcomes.data()});
  download(exec, outcomes_.data(), outcomes.data(), count);
}

template <class Scalar, class Exec>
void FactorBatch<Scalar, Exec>::solve(const Exec& exec, const Array<Scalar, Exec>& b, Index columns,
                                      Op op) const {
  const auto count = static_cast<Index>(outcomes_.size());
  require(columns >= 0 && columns <= INT32_MAX &&
              double(count * order_) * double(columns) == double(b.size()),
          "b must hold the right-hand sides of all matrices");
  require(std::all_of(outcomes_.begin(), outcomes_.end(),
                      [](const BatchOutcome& each) { return each.failure.status == Status::ok; }),
          "a matrix of the batch has no factor");
  const auto n = static_cast<int>(order_);
  for_each_index("lytikos::solve_batch", exec, count,
                 SolveSmall<Scalar>{{entries_.data(), n, n},
                                    {b.data(), n, static_cast<int>(columns)},
                                    is_lu_ ? pivots_.data() : nullptr,
                                    op});
  exec.fence();
}

#define INSTANTIATE(S, Exec) template class FactorBatch<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
