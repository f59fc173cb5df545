#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>

#include <lytikos/core/memory.hpp>

namespace lytikos {

/// A pool of reusable buffers. It grows on demand, so it needs no size, and repeated work allocates
/// nothing. The pool empties itself when Kokkos is finalized.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  /// Returns a new, empty pool.
  static std::shared_ptr<BufferPool> make() { return std::shared_ptr<BufferPool>(new BufferPool); }

  /// Returns an uninitialized buffer of `count` elements in the memory of `Space`, or null if
  /// `count` is zero. Only buffers with the same `label` are reused. The buffer returns to the pool
  /// when the last copy of the pointer is destroyed, and no kernel may use it after that.
  ///
  /// Throws `OutOfMemory` on this rank alone if the allocation fails.
  template <class T, class Space>
  std::shared_ptr<T> take(const std::string& label, Index count) {
    using Memory = typename Space::memory_space;
    return std::reinterpret_pointer_cast<T>(
        take_bytes({typeid(Memory), label}, count * Index{sizeof(T)}, allocate_in<Memory>));
  }

  /// Frees all idle buffers now, and each buffer in use when it is released.
  void clear();

 private:
  using Purpose = std::pair<std::type_index, std::string>;
  using Allocator = std::shared_ptr<char> (*)(const std::string& label, Index bytes);

  BufferPool() = default;

  template <class Memory>
  static std::shared_ptr<char> allocate_in(const std::string& label, Index bytes) {
    const auto array = std::make_shared<Array<char, Memory>>(allocate<char, Memory>(label, bytes));
    return {array, array->data()};
  }
  std::shared_ptr<char> take_bytes(const Purpose& purpose, Index bytes, Allocator allocator);

  std::mutex mutex_;
  std::map<Purpose, std::multimap<Index, std::shared_ptr<char>>> buffers_;  // by their sizes
};

}  // namespace lytikos
