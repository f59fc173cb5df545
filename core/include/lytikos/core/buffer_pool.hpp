#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>

#include <lytikos/core/memory.hpp>

namespace lytikos {

/// Buffers that are used again and again. The pool grows to what is asked of it, so nobody sizes
/// it, and work that is repeated allocates nothing. It empties itself when Kokkos ends.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  static std::shared_ptr<BufferPool> make() { return std::shared_ptr<BufferPool>(new BufferPool); }

  /// Uninitialized room for `count` elements, which goes back to the pool with the last copy of the
  /// pointer. No kernel may use it after that. It throws as `allocate` does.
  template <class T, class Space>
  std::shared_ptr<T> take(const std::string& label, Index count) {
    using Memory = typename Space::memory_space;
    return std::reinterpret_pointer_cast<T>(
        take_bytes({typeid(Memory), label}, count * Index{sizeof(T)}, allocate_in<Memory>));
  }

  /// Frees all that is not in use, and the rest when its use ends.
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
