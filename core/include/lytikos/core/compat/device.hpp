// What Kokkos does not tell, or does not offer in every version, about devices.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

/// The GPUs that this process can see. It may be called before Kokkos starts.
int visible_device_count();

/// As DLPack numbers them.
enum class DeviceKind { cpu = 1, cuda = 2, rocm = 10, oneapi = 14 };

/// That of the default execution space, and its number among the visible ones.
DeviceKind device_kind();
int device_number();

/// The name and bus address of the device that Kokkos uses; empty on a CPU build.
std::string device_description();

/// As Linux spells it, such as "0000:3b:00.0"; empty if there is no GPU on a PCI bus.
std::string device_bus_address();

/// The bytes left on that device, if it says. What its memory pool holds idle counts as free.
std::optional<double> free_device_memory();

/// Whether that device draws on the host's memory, as an MI300A does.
bool device_shares_host_memory();

/// Whether that device has matrix units for TF32 or XF32.
bool device_has_matrix_units();

/// Whether this build's device can run two instances side by side. A Kokkos before 4.1 keeps them
/// apart only on CUDA.
bool has_second_instance();

/// An execution space instance whose work may run beside that of `exec`, and goes first where the
/// device has priorities. It is the same one each time. On CPUs, and without a second instance, it
/// is `exec`.
template <class Exec>
std::shared_ptr<const Exec> make_urgent_instance(const Exec& exec);

/// What is queued on `later` from now on waits for what is queued on `earlier` so far. The host
/// does not.
template <class Exec>
void order_after(const Exec& later, const Exec& earlier);

/// Seconds on the host's steady clock.
double wall_time();

/// Tells the wall time at which an instance reached a mark. Ask after a fence.
using TimeMark = std::function<double()>;

/// Puts a mark behind the work queued on `exec`, without waiting for it.
template <class Exec>
TimeMark mark_time(const Exec& exec);

}  // namespace lytikos
