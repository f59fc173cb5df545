// Copies between a distributed matrix and host memory. No other call moves a dense matrix through
// the host.
#pragma once

#include <functional>

#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// The host-side argument types of `scatter`, `gather`, `load_strips` and `store_strips`.
template <class Scalar>
struct HostTypes {
  /// A whole matrix in host memory. A host view with `LayoutLeft` or `LayoutRight` converts to it.
  using Matrix = Kokkos::View<Scalar**, Kokkos::LayoutStride, Kokkos::HostSpace>;
  /// A read-only whole matrix in host memory.
  using ConstMatrix = typename Matrix::const_type;
  /// A callback for one strip of this rank's part of a matrix. `strip` is in host memory, and has
  /// all local rows of the columns `local_columns`.
  using StripVisitor = std::function<void(Range local_columns, Tile<Scalar> strip)>;
};

/// Copies the host matrix `whole` from the rank `root` into the distributed `matrix`. Other ranks'
/// `whole` is ignored.
///
/// Throws `InvalidArgument` if `root` is not a rank of the grid, or if its `whole` differs from
/// `matrix` in shape. The call is collective and waits for its work.
template <class Scalar, class Exec>
void scatter(const Exec& exec, const typename HostTypes<Scalar>::ConstMatrix& whole, int root,
             MatrixOn<Scalar, Exec>& matrix);

/// Copies the distributed `matrix` into the host matrix `whole` on the rank `root`. Other ranks'
/// `whole` is ignored.
///
/// Throws `InvalidArgument` if `root` is not a rank of the grid, or if its `whole` differs from
/// `matrix` in shape. The call is collective and waits for its work.
template <class Scalar, class Exec>
void gather(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
            const typename HostTypes<Scalar>::Matrix& whole, int root);

/// Fills each rank's part of `matrix` strip by strip, for example from a file. `produce` must set
/// every entry of the strip that it is given, and must not communicate. If it throws on any rank,
/// the call throws on all. The call is collective and waits for its work.
template <class Scalar, class Exec>
void load_strips(const Exec& exec, MatrixOn<Scalar, Exec>& matrix,
                 const typename HostTypes<Scalar>::StripVisitor& produce);

/// Passes a host copy of each rank's part of `matrix` to `consume`, strip by strip. `consume` must
/// not communicate. If it throws on any rank, the call throws on all. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
void store_strips(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
                  const typename HostTypes<Scalar>::StripVisitor& consume);

}  // namespace lytikos
