#pragma once

#include <memory>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

class Relay;
class RelayHub;

/// The memory of a contiguous view, or of `count` elements. It must outlive its transfer.
struct Buffer {
  Buffer() = default;

  template <class T>
  Buffer(const T* elements, Index count)
      : data(reinterpret_cast<char*>(const_cast<T*>(elements))),
        bytes(count * static_cast<Index>(sizeof(T))) {}

  template <class... Properties>
  Buffer(const Kokkos::View<Properties...>& view)  // NOLINT(google-explicit-constructor)
      : Buffer(view.data(), static_cast<Index>(view.size())) {
    require(view.span_is_contiguous(), "the transport takes contiguous views only");
  }

  char* data = nullptr;
  Index bytes = 0;
};

/// Messages under way. Testing or waiting moves all messages of their transport along, and
/// destruction waits.
class Transfer {
 public:
  Transfer() = default;
  explicit Transfer(std::shared_ptr<Relay> relay) : relays_{std::move(relay)} {}
  Transfer(Transfer&& other) noexcept = default;
  Transfer& operator=(Transfer&& other) noexcept;
  ~Transfer() { wait(); }

  /// Takes on the messages of another.
  Transfer& operator+=(Transfer&& other);

  /// Whether all is done.
  bool test();
  /// Returns when what this rank receives can be read, from any execution space instance.
  void wait_for_arrival();
  /// Returns when, besides, the buffers can be overwritten.
  void wait();
  /// The wall time at which the last piece came, once it has; zero if none was due.
  double arrival_time() const;

 private:
  std::vector<std::shared_ptr<Relay>> relays_;
};

/// How a broadcast spreads. Both serve the rank after the root first, and pass on each piece as it
/// comes.
enum class Route {
  ring,  ///< each rank sends once: best for long messages
  tree   ///< binomial: best for short ones
};

/// The route by which a broadcast reaches the last rank of `comm` soonest.
Route quicker_route(const Communicator& comm, Index bytes);

/// What a rank of a chain exchanges with one neighbour.
struct Halo {
  int neighbour = MPI_PROC_NULL;
  Buffer outgoing;
  Buffer incoming;
};

/// Moves buffers in the memory of Exec between ranks, directly or through pinned pieces. Each call
/// first waits for the work queued on `exec`, and queues its copies there. Ranks may differ in
/// Exec.
template <class Exec>
class Transport {
 public:
  /// Takes its path and options from `comm`. Its calls serve that and any split of it.
  explicit Transport(const Communicator& comm);

  bool is_staged() const;

  /// `tag` is below Communicator::free_tags, or comes from next_tag.
  Transfer send(const Exec& exec, const Communicator& comm, Buffer buffer, int to, int tag = 0);
  Transfer receive(const Exec& exec, const Communicator& comm, Buffer buffer, int from,
                   int tag = 0);

  Transfer broadcast(const Exec& exec, const Communicator& comm, Buffer buffer, int root,
                     Route route = Route::ring);
  /// Collective, though a rank may lack either neighbour.
  Transfer exchange_halos(const Exec& exec, const Communicator& comm, const Halo& below,
                          const Halo& above);

  /// Sends each rank its one of `outgoing`, and receives its one of `incoming`. What this rank
  /// sends itself is a copy, queued on `exec`.
  Transfer exchange(const Exec& exec, const Communicator& comm, const std::vector<Buffer>& outgoing,
                    const std::vector<Buffer>& incoming);

  /// Replaces the values by their sums over ranks, as the options of `comm` say, and waits.
  void sum(const Exec& exec, const Communicator& comm, float* values, Index count);
  void sum(const Exec& exec, const Communicator& comm, double* values, Index count);

  template <class Part>
  void sum(const Exec& exec, const Communicator& comm, Kokkos::complex<Part>* values, Index count) {
    sum(exec, comm, reinterpret_cast<Part*>(values), 2 * count);
  }

  template <class... Properties>
  void sum(const Exec& exec, const Communicator& comm, const Kokkos::View<Properties...>& view) {
    if (Buffer(view).bytes > 0) sum(exec, comm, view.data(), static_cast<Index>(view.size()));
  }

 private:
  template <class Part>
  void sum_parts(const Exec& exec, const Communicator& comm, Part* values, Index count);
  /// Segment after segment, by the quickest schedule.
  template <class Part>
  void sum_by_schedule(const Exec& exec, const Communicator& comm, Part* values, Index count);

  Transfer relay(const Exec& exec, const Communicator& comm, Buffer buffer, int tag, int from,
                 std::vector<int> to);

  std::shared_ptr<RelayHub> hub_;
};

}  // namespace lytikos
