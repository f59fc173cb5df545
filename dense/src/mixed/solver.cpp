#include <lytikos/core/compat/device.hpp>

#include "dense/src/factorization.hpp"
#include "dense/src/mixed/refinement.hpp"
#include "dense/src/solve/strips.hpp"
#include "dense/src/vendor/found.hpp"

namespace lytikos {
namespace {

/// For Cholesky it leaves out the blocks above the diagonal.
template <class Scalar, class Exec>
void copy_narrowed(const Exec& exec, Factorization kind, double scale,
                   const MatrixOn<Scalar, Exec>& a, Tile<Single<Scalar>> narrow) {
  const BlockCyclic &rows = a.distribution().rows(), &columns = a.distribution().columns();
  for (Index left = 0; left < narrow.columns; left += columns.block) {
    const Range strip = Range{0, narrow.columns}.piece(left, columns.block);
    const Range read{kind == Factorization::lu ? 0 : rows.local(columns.global(left)), narrow.rows};
    const Tile<Scalar> from = a.tile().at(read, strip);
    const Tile<Single<Scalar>> to = narrow.at(read, strip);
    for_each_entry(
        "lytikos::narrow", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
          to(i, j) = scalar_cast<Single<Scalar>>(scale * from(i, j));
        });
  }
}

}  // namespace

template <class Scalar, class Exec>
MixedSolver<Scalar, Exec>::MixedSolver(const Exec& exec, Factorization kind, const Matrix& a,
                                       FactorOptions options)
    : kind_(kind), a_(&a), options_(std::move(options)), vectors_(BufferPool::make()) {
  const Region region("lytikos::mixed");
  require_system(a, a);
  const bool general = kind == Factorization::lu;
  const Measurement measured = measure<Scalar>(exec, a, general ? Norm::infinity : Norm::hermitian);
  if (measured.first_not_finite >= 0) {
    failure_ = examine<Scalar>(exec, kind, a, options_.kernels, nullptr)
                   .failure;  // which names the column
    return;
  }
  norm_ = measured.norm;
  if (norm_ == infinity) {
    fall_back(exec, "the norm of the matrix overflows");
    return;
  }
  scale_ = normalizing_scale(norm_);
  MatrixOn<Single<Scalar>, Exec> copy(a.distribution(), Uninitialized{});
  copy_narrowed<Scalar>(exec, kind, scale_, a, copy.tile());
  options_.matrix_units = true;
  narrow_.emplace(factorize<Single<Scalar>>(exec, kind, std::move(copy), options_));
  if (*narrow_) return;
  fall_back(exec, std::string("in single precision the matrix is ") +
                      to_string(narrow_->failure().status));
}

template <class Scalar, class Exec>
void MixedSolver<Scalar, Exec>::fall_back(const Exec& exec, const std::string& reason) {
  narrow_.reset();
  vectors_->clear();
  options_.matrix_units = false;
  fallback_ = reason;
  Matrix copy(a_->distribution(), Uninitialized{});
  copy_tile(exec, a_->tile(), copy.tile());
  wide_.emplace(factorize<Scalar>(exec, kind_, std::move(copy), options_));
  failure_ = wide_->failure();
}

template <class Scalar, class Exec>
MixedReport MixedSolver<Scalar, Exec>::solve(const Exec& exec, Matrix& b) {
  const Region region("lytikos::refine");
  require_system(*a_, b);
  MixedReport report;
  if (narrow_) {
    const Structure structure =
        kind_ == Factorization::lu ? Structure::general : Structure::hermitian;
    Refinement<Scalar, Exec> refinement(exec,
                                        {*a_, structure, norm_, *narrow_, scale_, options_.kernels},
                                        b.distribution(), *vectors_);
    if (refinement.solve(b, report)) return report;
    fallback_ = "refinement did not reach double precision";
  }
  if (*this && !wide_) fall_back(exec, fallback_);  // again, if memory was short before
  if (*this) wide_->solve(exec, b);
  report.failure = failure_;
  report.fallback = fallback_;
  return report;
}

template <class Scalar, class Exec>
double MixedSolver<Scalar, Exec>::log_determinant() const {
  if (narrow_) return narrow_->log_determinant() - double(a_->rows()) * std::log(scale_);
  return wide_ ? wide_->log_determinant() : NAN;
}

template <class Scalar, class Exec>
double MixedSolver<Scalar, Exec>::reciprocal_condition(const Exec& exec) {
  if (narrow_) {
    // Rounding moves any matrix about this far from singular.
    const bool rounds = found_vendor(is_device<Exec>).matrix_units &&
                        options_.kernels != Kernels::portable && device_has_matrix_units();
    const double roundoff = rounds ? 0x1p-11 : unit_roundoff<float>;
    const double estimate = narrow_->reciprocal_condition(exec);
    if (estimate > a_->grid().all().max(16 * roundoff)) return estimate;
    fall_back(exec, "the condition number is beyond single precision");
  }
  return wide_ ? wide_->reciprocal_condition(exec) : NAN;
}

#define INSTANTIATE(S, Exec) template class MixedSolver<S, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
