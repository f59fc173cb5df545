#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/operator.hpp>

#include "sparse/src/kernels/conversion.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

/// A symmetric preconditioner of complex float for vectors of complex double, at half the memory
/// and time. Its rounding is harmless to BiCGSTAB and flexible GMRES, which multiply what it really
/// returns, and to any method that needs few iterations.
template <class Exec>
class InSinglePrecision final : public Operator<Kokkos::complex<double>, Exec> {
  using Full = Kokkos::complex<double>;
  using Half = Kokkos::complex<float>;

 public:
  InSinglePrecision(Communicator comm, std::shared_ptr<const Operator<Half, Exec>> inner)
      : comm_(std::move(comm)), inner_(std::move(inner)) {}

  Index local_size() const override { return inner_->local_size(); }
  bool is_symmetric() const override { return inner_->is_symmetric(); }

  void apply(const Exec& exec, const Array<const Full, Exec>& x,
             const Array<Full, Exec>& y) const override {
    apply_block(exec, x, y, 1);
  }

  /// The rounded x borrows the memory of y.
  void apply_block(const Exec& exec, const Array<const Full, Exec>& x, const Array<Full, Exec>& y,
                   Index columns) const override {
    const Index size = columns * local_size();
    if (columns > columns_) {
      columns_ = 0;
      comm_.collectively([&] {
        result_ = {};
        result_ = Vectors<Half, Exec>::make("lytikos::preconditioned", size, 6);
      });
      columns_ = columns;
    }
    const Array<Half, Exec> rounded(reinterpret_cast<Half*>(y.data()), size),
        result(result_.data(), size);
    convert(exec, x.data(), rounded.data(), size);
    inner_->apply_block(exec, rounded, result, columns);
    convert(exec, result.data(), y.data(), size);
  }

 private:
  Communicator comm_;
  std::shared_ptr<const Operator<Half, Exec>> inner_;
  mutable Array<Half, Exec> result_;
  mutable Index columns_ = 0;
};

}  // namespace lytikos
