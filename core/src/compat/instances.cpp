// Execution space instances side by side: their order, and their times.
#include <chrono>

#include <lytikos/core/compat/device.hpp>

#include "core/internal/compat/per_stream.hpp"

namespace lytikos {
namespace {

#if defined(LYTIKOS_GPU)

using Event = std::shared_ptr<std::remove_pointer_t<LYTIKOS_GPU(Event_t)>>;

Event record_event(const DefaultExecution& exec, unsigned flags = LYTIKOS_GPU(EventDefault)) {
  LYTIKOS_GPU(Event_t) event = nullptr;
  compat::check(LYTIKOS_GPU(EventCreateWithFlags)(&event, flags));
  compat::check(LYTIKOS_GPU(EventRecord)(event, compat::stream_of(exec)));
  return {event,
          [](LYTIKOS_GPU(Event_t) old) { static_cast<void>(LYTIKOS_GPU(EventDestroy)(old)); }};
}

/// An event whose wall time is known, since events only tell the time between each other.
struct Epoch {
  Event event;
  double time;
};

/// The marks alive at one time share an epoch. Only the first of them waits for the stream.
std::shared_ptr<Epoch> current_epoch(const DefaultExecution& exec) {
  static std::weak_ptr<Epoch> current;
  auto epoch = current.lock();
  if (!epoch) {
    const Event event = record_event(exec);
    compat::check(LYTIKOS_GPU(EventSynchronize)(event.get()));
    current = epoch = std::make_shared<Epoch>(Epoch{event, wall_time()});
  }
  return epoch;
}

TimeMark mark_on_device(const DefaultExecution& exec) {
  const auto epoch = current_epoch(exec);
  return [epoch, event = record_event(exec)] {
    float milliseconds = 0;
    compat::check(LYTIKOS_GPU(EventElapsedTime)(&milliseconds, epoch->event.get(), event.get()));
    return epoch->time + 1e-3 * milliseconds;
  };
}

void order_on_device(const DefaultExecution& later, const DefaultExecution& earlier) {
  const Event event = record_event(earlier, LYTIKOS_GPU(EventDisableTiming));
  compat::check(LYTIKOS_GPU(StreamWaitEvent)(compat::stream_of(later), event.get(), 0));
}

std::shared_ptr<const DefaultExecution> urgent_on_device(const DefaultExecution&) {
  int lowest = 0, highest = 0;
  compat::check(LYTIKOS_GPU(DeviceGetStreamPriorityRange)(&lowest, &highest));
  LYTIKOS_GPU(Stream_t) stream = nullptr;
  compat::check(
      LYTIKOS_GPU(StreamCreateWithPriority)(&stream, LYTIKOS_GPU(StreamNonBlocking), highest));
  std::shared_ptr<const DefaultExecution> urgent(
      new DefaultExecution(stream), [stream](const DefaultExecution* instance) {
        instance->fence();
        delete instance;
        static_cast<void>(LYTIKOS_GPU(StreamDestroy)(stream));
      });
  // An old Kokkos clears a new instance's flags on the null stream, which this one does not follow.
  Kokkos::fence();
  return urgent;
}

#elif defined(KOKKOS_ENABLE_SYCL)

TimeMark mark_on_device(const DefaultExecution& exec) {
  auto time = std::make_shared<double>();
  exec.sycl_queue().submit(
      [&](sycl::handler& handler) { handler.host_task([time] { *time = wall_time(); }); });
  return [time] { return *time; };
}

void order_on_device(const DefaultExecution& later, const DefaultExecution& earlier) {
  later.sycl_queue().ext_oneapi_submit_barrier({earlier.sycl_queue().ext_oneapi_submit_barrier()});
}

std::shared_ptr<const DefaultExecution> urgent_on_device(const DefaultExecution& exec) {
  return std::make_shared<DefaultExecution>(Kokkos::Experimental::partition_space(exec, 1, 1)[0]);
}

#endif

}  // namespace

bool has_second_instance() {
  return device_kind() == DeviceKind::cuda ||
         (is_device<DefaultExecution> && KOKKOS_VERSION >= 40100);
}

double wall_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Exec>
std::shared_ptr<const Exec> make_urgent_instance(const Exec& exec) {
#if defined(LYTIKOS_HAS_DEVICE)
  if constexpr (is_device<Exec>) {
    if (has_second_instance()) {
      return compat::per_stream<const Exec>(compat::stream_of(exec),
                                            [&] { return urgent_on_device(exec); });
    }
  }
#endif
  return std::make_shared<Exec>(exec);
}

template <class Exec>
void order_after([[maybe_unused]] const Exec& later, [[maybe_unused]] const Exec& earlier) {
  if constexpr (is_device<Exec>) order_on_device(later, earlier);
}

template <class Exec>
TimeMark mark_time([[maybe_unused]] const Exec& exec) {
  if constexpr (is_device<Exec>) return mark_on_device(exec);
  else return [time = wall_time()] { return time; };
}

#define INSTANTIATE(Exec)                                                 \
  template std::shared_ptr<const Exec> make_urgent_instance(const Exec&); \
  template void order_after(const Exec&, const Exec&);                    \
  template TimeMark mark_time(const Exec&);
LYTIKOS_FOR_EACH_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
