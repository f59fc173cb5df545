// Passes along x on the host that hold only a few planes at a time.
#pragma once

#include <exception>
#include <functional>
#include <vector>

#include <lytikos/core/launch.hpp>

namespace lytikos {

/// The last few planes of a quantity. Each is made when it is first needed.
template <class Value>
class PlaneRing {
 public:
  /// fill(i, plane) makes plane i, which has `size` entries. Any `depth` planes in a row can be
  /// held together.
  PlaneRing(Index depth, Index size, std::function<void(Index, Value*)> fill)
      : size_(size), held_(depth, INT64_MIN), fill_(std::move(fill)) {}

  const Value* operator()(Index i) {
    const auto depth = static_cast<Index>(held_.size()), slot = (i % depth + depth) % depth;
    values_.resize(depth * size_);
    Value* const plane = values_.data() + slot * size_;
    if (held_[slot] != i) fill_(i, plane);
    held_[slot] = i;
    return plane;
  }

 private:
  Index size_;
  std::vector<Index> held_;
  std::function<void(Index, Value*)> fill_;
  std::vector<Value> values_;
};

/// Calls work(share) on the host's threads for shares of `planes`, and throws what any of them
/// throws. Each share has its own rings, so none is short.
inline void stream_in_shares(const char* label, Range planes,
                             const std::function<void(Range)>& work) {
  constexpr Index least_planes = 40;
  const HostExecution host;
  std::vector<std::exception_ptr> errors(threads_for(host, planes.size(), least_planes));
  for_each_share(label, host, planes, errors.size(), [&](Range share, Index thread) {
    try {
      work(share);
    } catch (...) {
      errors[thread] = std::current_exception();
    }
  });
  host.fence();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace lytikos
