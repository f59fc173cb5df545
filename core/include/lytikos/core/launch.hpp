// Loops in the two shapes that kernels take. CPUs want a few long runs of unit stride. Devices
// want a thread for each element.
#pragma once

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/index.hpp>

namespace lytikos {

/// While one lives, host spaces run the kernels that are shaped for devices. It is for tests.
class ForceDeviceShape {
 public:
  explicit ForceDeviceShape(bool force = true) : before_(forced_) { forced_ = force; }
  ~ForceDeviceShape() { forced_ = before_; }
  ForceDeviceShape(const ForceDeviceShape&) = delete;
  ForceDeviceShape& operator=(const ForceDeviceShape&) = delete;

  static bool active() { return forced_; }

 private:
  static inline bool forced_ = false;
  bool before_;
};

template <class Exec>
bool has_device_shape() {
  return is_device<Exec> || ForceDeviceShape::active();
}

/// Has a GPU get a kernel's functor as an argument. Kokkos would copy one of 512 bytes or more to
/// constant memory, for which the host waits until the kernel before it has ended.
using ByArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

template <class Exec>
using Indices = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, ByArgument>;
template <class Exec>
using Teams = Kokkos::TeamPolicy<Exec, ByArgument>;
template <class Exec>
using Team = typename Teams<Exec>::member_type;

template <class Exec, class Body>
void for_each_index(const char* label, const Exec& exec, Index count, const Body& body) {
  constexpr Index longest = Index{1} << 30;  // an old Kokkos counts a launch's threads in 32 bits
  for (Index first = 0; first < count; first += longest) {
    Kokkos::parallel_for(label, Indices<Exec>(exec, first, smaller(first + longest, count)), body);
  }
}

/// For a body that uses atomics. A host takes the indices in order, so that results repeat.
template <class Exec, class Body>
void for_each_in_turn(const char* label, const Exec& exec, Index count, const Body& body) {
  if (has_device_shape<Exec>()) return for_each_index(label, exec, count, body);
  for (Index i = 0; i < count; ++i) body(i);
}

/// The scratch memory of a team that holds `count` elements. Kokkos hands out multiples of 8 bytes.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr std::size_t scratch_bytes(Index count) {
  return (count * sizeof(T) + alignof(T) + 7) / 8 * 8;
}

template <class T, class Member>
KOKKOS_INLINE_FUNCTION T* scratch_array(const Member& team, Index count) {
  const auto address =
      reinterpret_cast<std::uintptr_t>(team.team_scratch(0).get_shmem(scratch_bytes<T>(count)));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>((address + alignof(T) - 1) / alignof(T) * alignof(T));
}

/// Has a team reduce over `range`, and gives each thread the result. Kokkos 3 on CUDA passes that
/// result through shared memory, which the next reduction would overwrite without the barrier.
template <class Member, class Body, class Result>
KOKKOS_FORCEINLINE_FUNCTION void reduce_in_team(const Member& team, Range range, const Body& body,
                                                Result&& result) {
  Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, range.begin, range.end), body, result);
  team.team_barrier();
}

/// Launches `count` teams, of `threads` threads on a device and of one on a host.
template <class Exec, class Body>
void for_each_team(const char* label, const Exec& exec, Index count, int threads, const Body& body,
                   std::size_t scratch = 0) {
  if (count <= 0) return;
  Teams<Exec> teams(exec, static_cast<int>(count), is_device<Exec> ? threads : 1);
  teams.set_scratch_size(0, Kokkos::PerTeam(scratch));
  Kokkos::parallel_for(label, teams, body);
}

/// The threads that a host space has for `items`, of which a thread is worth `grain`.
template <class Exec>
Index threads_for(const Exec& exec, Index items, Index grain = 1) {
  return larger<Index>(1, smaller<Index>(exec.concurrency(), items / grain));
}

/// On a host space, calls body(share, thread) for the shares of `range` that `threads` make.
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

/// Calls body(i, j) for each entry of a matrix that is stored by columns.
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
