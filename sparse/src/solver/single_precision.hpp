#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/operator.hpp>
#include <lytikos/core/scalar.hpp>

#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

template <class From, class To>
struct Conversion {
  const From* from;
  To* to;

  KOKKOS_FUNCTION void operator()(Index i, Index) const { to[i] = scalar_cast<To>(from[i]); }
};

/// A symmetric preconditioner of complex float for vectors of complex double, at half the memory
/// and time. Its rounding is harmless to BiCGSTAB and flexible GMRES, which multiply what it really
/// returns.
template <class Exec>
class InSinglePrecision final : public Operator<Kokkos::complex<double>, Exec> {
  using Full = Kokkos::complex<double>;
  using Half = Kokkos::complex<float>;

 public:
  /// It allocates on this rank alone.
  explicit InSinglePrecision(std::shared_ptr<const Operator<Half, Exec>> inner)
      : inner_(std::move(inner)),
        result_(Vectors<Half, Exec>::make("lytikos::preconditioned", local_size(), 6)) {}

  Index local_size() const override { return inner_->local_size(); }
  bool is_symmetric() const override { return inner_->is_symmetric(); }

  /// The rounded x borrows the memory of y.
  void apply(const Exec& exec, const Array<const Full, Exec>& x,
             const Array<Full, Exec>& y) const override {
    const Array<Half, Exec> rounded(reinterpret_cast<Half*>(y.data()), local_size());
    for_each_entry("lytikos::round", exec, local_size(), 1,
                   Conversion<Full, Half>{x.data(), rounded.data()});
    inner_->apply(exec, rounded, result_);
    for_each_entry("lytikos::widen", exec, local_size(), 1,
                   Conversion<Half, Full>{result_.data(), y.data()});
  }

 private:
  std::shared_ptr<const Operator<Half, Exec>> inner_;
  Array<Half, Exec> result_;
};

}  // namespace lytikos
