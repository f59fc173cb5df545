#pragma once

#include <cstddef>
#include <string>

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/error.hpp>
#include <lytikos/core/index.hpp>

namespace lytikos {

/// A one-dimensional Kokkos view in the memory of the execution or memory space `Space`.
template <class T, class Space>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Asks the operating system to back a large host array with huge pages, because strided access is
/// slow on small pages. It does nothing for an array below 4 MiB.
void prefer_huge_pages(void* data, std::size_t bytes);

/// Returns the bytes that the processes of this node can still allocate, within the limit of their
/// control group.
double free_host_memory();

/// Returns the bytes that this process can still map under `ulimit -v` and `ulimit -d`, less a
/// reserve for the BLAS. Without such a limit it returns infinity.
double free_address_space();

/// Returns an uninitialized array of `rows` × `columns` elements in the memory of `Space`. `label`
/// names the array for Kokkos and in messages.
///
/// Throws `OutOfMemory` on this rank alone. Call it inside `Communicator::collectively` to make all
/// ranks throw.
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

/// Queues a copy of `count` elements on `exec`, from `from` in the memory of `FromSpace` to `to` in
/// the memory of `ToSpace`. The call does not wait.
template <class ToSpace, class FromSpace, class Exec, class T>
void copy_elements(const Exec& exec, T* to, const T* from, Index count) {
  if (count == 0) return;
  const std::size_t bytes = count * sizeof(T);
  Kokkos::deep_copy(exec, Array<char, ToSpace>(reinterpret_cast<char*>(to), bytes),
                    Array<const char, FromSpace>(reinterpret_cast<const char*>(from), bytes));
}

/// Copies `count` elements from host memory at `from` to the memory of `Exec` at `to`. The call
/// waits, so `from` can be reused at once.
template <class Exec, class T>
void upload(const Exec& exec, T* to, const T* from, Index count) {
  copy_elements<Exec, Kokkos::HostSpace>(exec, to, from, count);
  exec.fence();
}

/// Returns a new array in the memory of `Exec` with a copy of the `count` host elements at `from`.
/// The call waits for the copy. Throws `OutOfMemory` on this rank alone.
template <class T, class Exec>
Array<T, Exec> copy_to(const std::string& label, const Exec& exec, const T* from, Index count) {
  Array<T, Exec> array = allocate<T, Exec>(label, count);
  upload(exec, array.data(), from, count);
  return array;
}

/// Copies `count` elements from the memory of `Exec` at `from` to host memory at `to`, and waits.
template <class Exec, class T>
void download(const Exec& exec, T* to, const T* from, Index count) {
  copy_elements<Kokkos::HostSpace, Exec>(exec, to, from, count);
  exec.fence();
}

}  // namespace lytikos
