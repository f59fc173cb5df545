#pragma once

#include <memory>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

class Relay;
class RelayHub;

/// The contiguous memory that a message is sent from or received into. A buffer owns nothing, so
/// the memory must outlive the transfer.
struct Buffer {
  Buffer() = default;

  /// Refers to the `count` elements at `elements`.
  template <class T>
  Buffer(const T* elements, Index count)
      : data(reinterpret_cast<char*>(const_cast<T*>(elements))),
        bytes(count * static_cast<Index>(sizeof(T))) {}

  /// Refers to the elements of `view`. Throws `InvalidArgument` if the view is not contiguous.
  template <class... Properties>
  Buffer(const Kokkos::View<Properties...>& view)  // NOLINT(google-explicit-constructor)
      : Buffer(view.data(), static_cast<Index>(view.size())) {
    require(view.span_is_contiguous(), "the transport takes contiguous views only");
  }

  char* data = nullptr;
  Index bytes = 0;
};

/// A handle to messages in flight. Testing or waiting advances all messages of the same
/// `Transport`. The destructor waits for the messages.
class Transfer {
 public:
  Transfer() = default;
  explicit Transfer(std::shared_ptr<Relay> relay) : relays_{std::move(relay)} {}
  Transfer(Transfer&& other) noexcept = default;
  /// Waits for this handle's own messages, and then takes over those of `other`.
  Transfer& operator=(Transfer&& other) noexcept;
  ~Transfer() { wait(); }

  /// Takes over the messages of `other` in addition to this handle's own.
  Transfer& operator+=(Transfer&& other);

  /// Advances the messages, and returns whether all of them are complete.
  bool test();
  /// Waits until the data that this rank receives can be read, from any execution space instance.
  /// This rank may still be sending or forwarding.
  void wait_for_arrival();
  /// Waits until the received data can be read and all buffers can be overwritten.
  void wait();
  /// Returns the `wall_time()` at which the last piece arrived, or zero if this rank had nothing to
  /// receive. The value is valid only after the data has arrived.
  double arrival_time() const;

 private:
  std::vector<std::shared_ptr<Relay>> relays_;
};

/// How a broadcast spreads. Both routes serve the rank after the root first, and forward each piece
/// as soon as it arrives.
enum class Route {
  /// Each rank sends once, to the next rank. This is best for long messages.
  ring,
  /// The ranks form a binomial tree. This is best for short messages.
  tree
};

/// Returns the route by which a broadcast of `bytes` bytes reaches the last rank of `comm` soonest.
Route quicker_route(const Communicator& comm, Index bytes);

/// The data that a rank in a one-dimensional chain exchanges with one neighbour.
struct Halo {
  /// The neighbour's rank, or `MPI_PROC_NULL` if there is none.
  int neighbour = MPI_PROC_NULL;
  Buffer outgoing;
  Buffer incoming;
};

/// Moves buffers in the memory space of `Exec` between ranks, either directly or in pieces through
/// pinned host memory. Each call first waits for the work queued on `exec`, and queues its own
/// copies there. Ranks may use different execution spaces.
template <class Exec>
class Transport {
 public:
  /// Takes the path and the options from `comm`. The transport's calls accept `comm` and any
  /// communicator that was split from it.
  explicit Transport(const Communicator& comm);

  /// Returns whether messages are copied through host buffers.
  bool is_staged() const;

  /// Starts to send `buffer` to the rank `to`. `tag` must be below `Communicator::free_tags`, or
  /// come from `Communicator::next_tag`.
  Transfer send(const Exec& exec, const Communicator& comm, Buffer buffer, int to, int tag = 0);
  /// Starts to receive `buffer` from the rank `from`. The size of the buffer and `tag` must match
  /// those of the `send`.
  Transfer receive(const Exec& exec, const Communicator& comm, Buffer buffer, int from,
                   int tag = 0);

  /// Starts to copy `buffer` from the rank `root` to all others. The call is collective, and all
  /// ranks must pass the same size, `root` and `route`.
  Transfer broadcast(const Exec& exec, const Communicator& comm, Buffer buffer, int root,
                     Route route = Route::ring);
  /// Starts to exchange halos with the neighbours `below` and `above`. The call is collective, even
  /// for a rank that lacks one neighbour or both.
  Transfer exchange_halos(const Exec& exec, const Communicator& comm, const Halo& below,
                          const Halo& above);

  /// Starts an all-to-all exchange that sends `outgoing[r]` to each rank r and receives
  /// `incoming[r]` from it. The sizes must match on both sides. This rank's own part is a copy that
  /// is queued on `exec`. The call is collective.
  Transfer exchange(const Exec& exec, const Communicator& comm, const std::vector<Buffer>& outgoing,
                    const std::vector<Buffer>& incoming);

  /// Replaces each of the `count` values by its sum over all ranks. `TransportOptions::sum` of
  /// `comm` selects the algorithm. The call is collective and waits for its work.
  void sum(const Exec& exec, const Communicator& comm, float* values, Index count);
  /// Replaces each of the `count` values by its sum over all ranks. `TransportOptions::sum` of
  /// `comm` selects the algorithm. The call is collective and waits for its work.
  void sum(const Exec& exec, const Communicator& comm, double* values, Index count);

  /// Replaces each of the `count` complex values by its sum over all ranks. The call is collective
  /// and waits for its work.
  template <class Part>
  void sum(const Exec& exec, const Communicator& comm, Kokkos::complex<Part>* values, Index count) {
    sum(exec, comm, reinterpret_cast<Part*>(values), 2 * count);
  }

  /// Replaces each element of `view` by its sum over all ranks. Throws `InvalidArgument` on this
  /// rank if its view is not contiguous. The call is collective and waits for its work.
  template <class... Properties>
  void sum(const Exec& exec, const Communicator& comm, const Kokkos::View<Properties...>& view) {
    if (Buffer(view).bytes > 0) sum(exec, comm, view.data(), static_cast<Index>(view.size()));
  }

 private:
  template <class Part>
  void sum_parts(const Exec& exec, const Communicator& comm, Part* values, Index count);
  /// Sums one segment after another, by the quickest schedule.
  template <class Part>
  void sum_by_schedule(const Exec& exec, const Communicator& comm, Part* values, Index count);

  Transfer relay(const Exec& exec, const Communicator& comm, Buffer buffer, int tag, int from,
                 std::vector<int> to);

  std::shared_ptr<RelayHub> hub_;
};

}  // namespace lytikos
