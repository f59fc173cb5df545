// Facts about GPUs, and operations on their streams, that not every version of Kokkos offers.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

/// Returns the number of GPUs that this process can see. It may be called before Kokkos starts.
int visible_device_count();

/// The kinds of processor, with the numbers that DLPack gives them.
enum class DeviceKind { cpu = 1, cuda = 2, rocm = 10, oneapi = 14 };

/// Returns the kind of processor that the default execution space runs on.
DeviceKind device_kind();

/// Returns the index of Kokkos's device among the visible ones, or 0 in a CPU build.
int device_number();

/// Returns the name of the GPU that Kokkos uses, with its bus address if that is known. The string
/// is empty in a CPU build.
std::string device_description();

/// Returns the PCI address of Kokkos's GPU as Linux spells it, such as "0000:3b:00.0". The string
/// is empty in a CPU or SYCL build.
std::string device_bus_address();

/// Returns the free bytes on Kokkos's GPU, or nothing in a CPU build. Idle memory in the GPU's
/// memory pool counts as free. A SYCL build returns the device's total memory.
std::optional<double> free_device_memory();

/// Returns whether Kokkos's GPU shares the host's memory, as an MI300A does.
bool device_shares_host_memory();

/// Returns whether Kokkos's GPU has matrix units for TF32 or XF32.
bool device_has_matrix_units();

/// Returns whether two execution space instances can run concurrently on this build's GPU. Before
/// Kokkos 4.1, only those of CUDA can.
bool has_second_instance();

/// Returns an execution space instance whose work may run concurrently with that of `exec`, at a
/// higher priority if the GPU has priorities. Repeated calls for one `exec` return the same
/// instance. On a CPU, or if `has_second_instance()` is false, the result is a copy of `exec`.
template <class Exec>
std::shared_ptr<const Exec> make_urgent_instance(const Exec& exec);

/// Makes all work that is queued on `later` from now on wait for the work that is already queued on
/// `earlier`. The host does not wait.
template <class Exec>
void order_after(const Exec& later, const Exec& earlier);

/// Returns the time in seconds on the host's steady clock.
double wall_time();

/// A function that returns the `wall_time()` at which an execution space instance reached a mark.
/// Call it only after a fence of that instance.
using TimeMark = std::function<double()>;

/// Places a time mark behind the work queued on `exec`. On CUDA and HIP the call waits for that
/// work only if no other mark is alive.
template <class Exec>
TimeMark mark_time(const Exec& exec);

}  // namespace lytikos
