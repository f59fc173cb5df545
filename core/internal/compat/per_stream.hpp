#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "core/internal/compat/runtime.hpp"

namespace lytikos::compat {

/// The T that belongs to a stream, which `make` makes the first time. A user's stream may end
/// unnoticed, so only those that were used last keep theirs, and none after Kokkos has ended.
template <class T, class Stream, class Make>
std::shared_ptr<T> per_stream(const Stream& stream, const Make& make) {
  constexpr std::size_t most_streams = 16;
  static std::mutex mutex;
  static std::list<std::pair<Stream, std::shared_ptr<T>>> recent;

  const std::lock_guard lock(mutex);
  const auto known = std::find_if(recent.begin(), recent.end(),
                                  [&](const auto& entry) { return entry.first == stream; });
  if (known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
  } else {
    if (recent.empty()) Kokkos::push_finalize_hook([] { recent.clear(); });
    recent.emplace_front(stream, make());
    if (recent.size() > most_streams) recent.pop_back();
  }
  return recent.front().second;
}

}  // namespace lytikos::compat
