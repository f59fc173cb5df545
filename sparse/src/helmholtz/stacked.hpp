// Several systems with one matrix, as one system whose vectors follow each other. A Krylov method
// on that is the "global" form of Jbilou, Messaoudi and Sadok: all share its coefficients and its
// sums.
#pragma once

#include <lytikos/dense/tile.hpp>
#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/kernels/body.hpp"
#include "sparse/src/stencil/halos.hpp"

namespace lytikos {

/// A column of a block of vectors.
template <class Exec, class Scalar>
Array<Scalar, Exec> column_of(const Tile<Scalar>& block, Index j) {
  return Array<Scalar, Exec>(block.data + j * block.stride, block.rows);
}

/// One pass over the diagonal, and one wait for halos, serve all vectors.
template <class Scalar, class Exec>
class StackedHelmholtz final : public DistributedOperator<Scalar, Exec> {
 public:
  /// It allocates on this rank alone.
  StackedHelmholtz(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, Index count)
      : H_(H) {
    const Transport<Exec> transport(H.comm());
    halos_.reserve(count);
    for (Index j = 0; j < count; ++j) halos_.emplace_back(exec, Window(H.slabs()), transport);
  }

  const Communicator& comm() const override { return H_.comm(); }
  Index local_size() const override { return H_.local_size() * static_cast<Index>(halos_.size()); }
  bool is_symmetric() const override { return true; }
  bool is_judged_by_residual() const override { return true; }

  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const override {
    const Index size = H_.local_size(), count = halos_.size();
    // On a host, so many planes of the diagonal stay in cache from one vector to the next.
    const Index at_once = has_device_shape<Exec>()
                              ? H_.slabs().grid()[0]
                              : larger<Index>(8, 16 * entries_per_thread * exec.concurrency() /
                                                     H_.slabs().plane_size());
    const auto work = [&](Range planes) {
      for (Index first = planes.begin; first < planes.end; first += at_once) {
        for (Index j = 0; j < count; ++j) {
          H_.apply_on(exec, planes.piece(first, at_once), halos_[j].field(x.data() + j * size),
                      y.data() + j * size);
        }
      }
    };
    const Halos<Scalar, Exec>& any = halos_.front();
    if (!any.exchanges()) return work(any.within(0));
    const auto start = [&](const Exec& instance) {
      Transfer all;
      for (Index j = 0; j < count; ++j) all += halos_[j].exchange(instance, x.data() + j * size);
      return all;
    };
    any.on_interior(exec, start, work);
    any.on_faces(work);
  }
  void apply_transpose(const Exec& exec, const Array<const Scalar, Exec>& x,
                       const Array<Scalar, Exec>& y) const override {
    apply(exec, x, y);
  }

 private:
  const HelmholtzOperator<Scalar, Exec>& H_;
  std::vector<Halos<Scalar, Exec>> halos_;
};

/// A symmetric preconditioner, for each of the vectors in turn.
template <class Scalar, class Exec>
class StackedPreconditioner final : public Operator<Scalar, Exec> {
 public:
  StackedPreconditioner(const Operator<Scalar, Exec>& M, Index count) : M_(M), count_(count) {}

  Index local_size() const override { return count_ * M_.local_size(); }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const override {
    const Index size = M_.local_size();
    for (Index j = 0; j < count_; ++j) {
      M_.apply(exec, column_of<Exec>(Tile<const Scalar>::contiguous(x.data(), size, count_), j),
               column_of<Exec>(Tile<Scalar>::contiguous(y.data(), size, count_), j));
    }
  }
  void apply_transpose(const Exec& exec, const Array<const Scalar, Exec>& x,
                       const Array<Scalar, Exec>& y) const override {
    apply(exec, x, y);
  }

 private:
  const Operator<Scalar, Exec>& M_;
  Index count_;
};

}  // namespace lytikos
