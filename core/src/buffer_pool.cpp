#include <algorithm>

#include <lytikos/core/buffer_pool.hpp>

namespace lytikos {

void BufferPool::clear() {
  const std::lock_guard lock(mutex_);
  buffers_.clear();
}

std::shared_ptr<char> BufferPool::take_bytes(const Purpose& purpose, Index bytes,
                                             Allocator allocator) {
  if (bytes == 0) return nullptr;
  const std::lock_guard lock(mutex_);
  if (buffers_.empty()) {
    Kokkos::push_finalize_hook([weak = weak_from_this()] {
      if (const auto pool = weak.lock()) pool->clear();
    });
  }
  auto& sized = buffers_[purpose];
  const auto is_idle = [](const auto& buffer) { return buffer.second.use_count() == 1; };
  const auto fit = std::find_if(sized.lower_bound(bytes), sized.end(), is_idle);
  if (fit != sized.end()) return fit->second;
  // A larger buffer takes the place of an idle one, so there are no more than were in use at once.
  const auto outgrown = std::find_if(sized.rbegin(), sized.rend(), is_idle);
  if (outgrown != sized.rend()) sized.erase(std::prev(outgrown.base()));
  return sized.emplace(bytes, allocator(purpose.second, bytes))->second;
}

}  // namespace lytikos
