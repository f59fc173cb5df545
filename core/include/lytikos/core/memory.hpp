#pragma once

#include <cstddef>
#include <string>

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/error.hpp>
#include <lytikos/core/index.hpp>

namespace lytikos {

template <class T, class Space>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Asks for huge pages under a large host array, since strided access thrashes small ones.
void prefer_huge_pages(void* data, std::size_t bytes);

/// The bytes that the processes of this node can still take, within their control group's limit.
double free_host_memory();

/// The bytes that this process can still map under `ulimit -v` and `ulimit -d`, or infinity.
double free_address_space();

/// An uninitialized array of rows x columns elements. It throws OutOfMemory on this rank alone:
/// see Communicator::collectively.
template <class T, class Space>
Array<T, Space> allocate(const std::string& label, Index rows, Index columns = 1) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(T);
  Array<T, Space> array;
  try {
    if (bytes < 0 || bytes > 0x1p62) throw std::bad_alloc();
    array = Array<T, Space>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), rows * columns);
  } catch (const std::exception&) {
    throw OutOfMemory("cannot allocate " + format_bytes(bytes) + " for " + label);
  }
  if (std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>) {
    prefer_huge_pages(array.data(), array.size() * sizeof(T));
  }
  return array;
}

/// Queues a copy of `count` elements between the memory of Exec and the host.
template <class ToSpace, class FromSpace, class Exec, class T>
void copy_elements(const Exec& exec, T* to, const T* from, Index count) {
  if (count == 0) return;
  const std::size_t bytes = count * sizeof(T);
  Kokkos::deep_copy(exec, Array<char, ToSpace>(reinterpret_cast<char*>(to), bytes),
                    Array<const char, FromSpace>(reinterpret_cast<const char*>(from), bytes));
}

/// Copies from the host and waits, so that `from` can be reused.
template <class Exec, class T>
void upload(const Exec& exec, T* to, const T* from, Index count) {
  copy_elements<Exec, Kokkos::HostSpace>(exec, to, from, count);
  exec.fence();
}

/// A new array with `count` elements from the host. It throws as `allocate` does.
template <class T, class Exec>
Array<T, Exec> copy_to(const std::string& label, const Exec& exec, const T* from, Index count) {
  Array<T, Exec> array = allocate<T, Exec>(label, count);
  upload(exec, array.data(), from, count);
  return array;
}

/// Copies to the host and waits.
template <class Exec, class T>
void download(const Exec& exec, T* to, const T* from, Index count) {
  copy_elements<Kokkos::HostSpace, Exec>(exec, to, from, count);
  exec.fence();
}

}  // namespace lytikos
