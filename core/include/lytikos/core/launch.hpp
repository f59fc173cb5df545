// Parallel loops in two shapes. CPUs run best on a few long runs of unit stride, and GPUs with one
// thread for each element.
#pragma once

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/index.hpp>

namespace lytikos {

/// Makes host execution spaces run the kernels that are shaped for GPUs, for as long as the object
/// lives. It lets tests cover those kernels on a CPU.
class ForceDeviceShape {
 public:
  explicit ForceDeviceShape(bool force = true) : before_(forced_) { forced_ = force; }
  ~ForceDeviceShape() { forced_ = before_; }
  ForceDeviceShape(const ForceDeviceShape&) = delete;
  ForceDeviceShape& operator=(const ForceDeviceShape&) = delete;

  /// Returns whether the GPU shape is being forced.
  static bool active() { return forced_; }

 private:
  static inline bool forced_ = false;
  bool before_;
};

/// Returns whether `Exec` runs the kernels that are shaped for GPUs, either because it is a GPU or
/// because a `ForceDeviceShape` is active.
template <class Exec>
bool has_device_shape() {
  return is_device<Exec> || ForceDeviceShape::active();
}

/// A launch hint that passes a kernel's functor to the GPU as an argument. Without it, Kokkos
/// copies a functor of 512 bytes or more to constant memory, and the host must wait for the
/// previous kernel to end.
using ByArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// A Kokkos range policy with 64-bit indices and the `ByArgument` hint.
template <class Exec>
using Indices = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, ByArgument>;

/// A Kokkos team policy with the `ByArgument` hint.
template <class Exec>
using Teams = Kokkos::TeamPolicy<Exec, ByArgument>;

/// The handle that a kernel launched with `Teams` receives.
template <class Exec>
using Team = typename Teams<Exec>::member_type;

/// Queues a parallel loop on `exec` that calls `body(i)` for each i from 0 to `count` − 1. `label`
/// names the kernel for Kokkos Tools.
template <class Exec, class Body>
void for_each_index(const char* label, const Exec& exec, Index count, const Body& body) {
  constexpr Index longest = Index{1} << 30;  // an old Kokkos counts a launch's threads in 32 bits
  for (Index first = 0; first < count; first += longest) {
    Kokkos::parallel_for(label, Indices<Exec>(exec, first, smaller(first + longest, count)), body);
  }
}

/// Calls `body(i)` for each i from 0 to `count` − 1, for a body that uses atomics. A GPU runs the
/// loop in parallel. A host runs it serially and in order, so that its results are reproducible.
template <class Exec, class Body>
void for_each_in_turn(const char* label, const Exec& exec, Index count, const Body& body) {
  if (has_device_shape<Exec>()) return for_each_index(label, exec, count, body);
  for (Index i = 0; i < count; ++i) body(i);
}

/// Returns the bytes of team scratch memory that `scratch_array` takes for `count` elements. The
/// value allows for alignment, and is a multiple of 8 as Kokkos's allocations are.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr std::size_t scratch_bytes(Index count) {
  return (count * sizeof(T) + alignof(T) + 7) / 8 * 8;
}

/// Returns an aligned array of `count` elements from the team's level-0 scratch memory. The launch
/// must have reserved `scratch_bytes<T>(count)` for it.
template <class T, class Member>
KOKKOS_INLINE_FUNCTION T* scratch_array(const Member& team, Index count) {
  const auto address =
      reinterpret_cast<std::uintptr_t>(team.team_scratch(0).get_shmem(scratch_bytes<T>(count)));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>((address + alignof(T) - 1) / alignof(T) * alignof(T));
}

/// Reduces `body(i, partial)` over `range` within a team, and gives every thread the result. The
/// call ends with a team barrier, because Kokkos 3 on CUDA passes the result through shared memory
/// that the next reduction would overwrite.
template <class Member, class Body, class Result>
KOKKOS_FORCEINLINE_FUNCTION void reduce_in_team(const Member& team, Range range, const Body& body,
                                                Result&& result) {
  Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, range.begin, range.end), body, result);
  team.team_barrier();
}

/// Queues `count` teams on `exec` that each call `body(team)`. A team has `threads` threads on a
/// GPU and one thread on a host. It gets `scratch` bytes of level-0 scratch memory.
template <class Exec, class Body>
void for_each_team(const char* label, const Exec& exec, Index count, int threads, const Body& body,
                   std::size_t scratch = 0) {
  if (count <= 0) return;
  Teams<Exec> teams(exec, static_cast<int>(count), is_device<Exec> ? threads : 1);
  teams.set_scratch_size(0, Kokkos::PerTeam(scratch));
  Kokkos::parallel_for(label, teams, body);
}

/// Returns how many threads of a host space to use for `items` items, so that each thread gets at
/// least `grain` of them. The result is at least 1.
template <class Exec>
Index threads_for(const Exec& exec, Index items, Index grain = 1) {
  return larger<Index>(1, smaller<Index>(exec.concurrency(), items / grain));
}

/// Splits `range` into `threads` nearly equal shares, and calls `body(share, thread)` for each in
/// parallel. `Exec` must be a host space.
template <class Exec, class Body>
void for_each_share(const char* label, const Exec& exec, Range range, Index threads,
                    const Body& body) {
  static_assert(!is_device<Exec>);
  if (range.empty()) return;
  if (threads == 1) return body(range, 0);
  for_each_index(label, exec, threads,
                 [&](Index thread) { body(range.share(thread, threads), thread); });
}

namespace detail {

template <class Body>
struct AtEntry {
  Body body;
  Index rows;
  KOKKOS_FUNCTION void operator()(Index entry) const { body(entry % rows, entry / rows); }
};

}  // namespace detail

/// Queues a parallel loop on `exec` that calls `body(i, j)` for each entry of a `rows` × `columns`
/// matrix. The order of the loop suits a matrix that is stored by columns.
template <class Exec, class Body>
void for_each_entry(const char* label, const Exec& exec, Index rows, Index columns,
                    const Body& body) {
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      const Index entries = rows * columns;
      for_each_share(label, exec, {0, entries}, threads_for(exec, entries, 4096),
                     [&](Range share, Index) {
                       const Body own = body;  // which no store can alias
                       for (Index j = share.begin / rows; j * rows < share.end; ++j) {
                         const Index begin = larger<Index>(0, share.begin - j * rows);
                         const Index end = smaller(rows, share.end - j * rows);
                         for (Index i = begin; i < end; ++i) own(i, j);
                       }
                     });
      return;
    }
  }
  for_each_index(label, exec, rows * columns, detail::AtEntry<Body>{body, rows});
}

}  // namespace lytikos
