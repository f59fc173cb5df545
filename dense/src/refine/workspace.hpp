#pragma once

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// An uninitialized matrix on a pool's memory. Its construction is collective, and its end waits
/// for the kernels that may still use it.
template <class Scalar, class Exec>
class Borrowed : public MatrixOn<Scalar, Exec> {
 public:
  Borrowed(const Exec& exec, BufferPool& pool, const Distribution& layout)
      : Borrowed(exec, take(pool, layout), layout) {}
  ~Borrowed() { exec_.fence(); }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

 private:
  Borrowed(const Exec& exec, std::shared_ptr<Scalar> memory, const Distribution& layout)
      : MatrixOn<Scalar, Exec>(layout, memory.get(), stride_of(layout)),
        exec_(exec),
        memory_(std::move(memory)) {}

  static Index stride_of(const Distribution& layout) {
    return padded_stride<Scalar>(layout.rows().local_size());
  }
  static std::shared_ptr<Scalar> take(BufferPool& pool, const Distribution& layout) {
    std::shared_ptr<Scalar> memory;
    layout.grid().all().collectively([&] {
      memory = pool.take<Scalar, Exec>("lytikos::refinement",
                                       stride_of(layout) * layout.columns().local_size());
    });
    return memory;
  }

  Exec exec_;
  std::shared_ptr<Scalar> memory_;
};

}  // namespace lytikos
