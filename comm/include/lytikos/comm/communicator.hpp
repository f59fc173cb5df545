#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <mpi.h>

#include <lytikos/core/error.hpp>
#include <lytikos/core/index.hpp>

namespace lytikos {

/// How the data of a Kokkos view reaches MPI.
enum class Path {
  /// Takes `direct` for host memory, and for device memory if MPI says that it is GPU-aware. Takes
  /// `staged` otherwise.
  automatic,
  /// Hands MPI the view's own memory.
  direct,
  /// Copies the data through pinned host buffers.
  staged
};

class BufferPool;
class Schedules;
struct MachineFile;
struct Topology;

/// How `Transport::sum` adds an array over the ranks.
enum class SumAlgorithm {
  /// Chooses by the array's length and the ranks' places. See `Communicator::sums_by_schedule`.
  automatic,
  /// Uses the quickest `Schedule` for the topology.
  schedule,
  /// Uses `MPI_Allreduce`.
  mpi
};

/// The length in bytes from which `SumAlgorithm::automatic` may use a schedule. On a shorter array,
/// a schedule does not reliably beat `MPI_Allreduce`.
constexpr Index shortest_scheduled_sum = Index{16} << 20;

/// The options of a `Communicator`. All ranks must pass the same.
struct TransportOptions {
  /// Whether data goes to MPI directly or through host buffers.
  Path path = Path::automatic;
  /// Longer messages travel in pieces of this many bytes, so that copying and forwarding overlap.
  /// It must lie between 16 and 2³⁰.
  Index piece_bytes = Index{2} << 20;
  /// An artificial delay of each message, in seconds, to show the effect of a slow network.
  double delay = 0;
  /// How `Transport::sum` adds an array over the ranks.
  SumAlgorithm sum = SumAlgorithm::automatic;
  /// How the ranks are connected. If null, the topology is discovered when a sum first needs it.
  std::shared_ptr<const Topology> topology = nullptr;
  /// The measured rates and tuned settings of this machine. If null, they are read from the file
  /// that the environment variable `LYTIKOS_MACHINE` names, if it names one.
  std::shared_ptr<const MachineFile> machine = nullptr;
  /// A callback that lets the caller stop long calls, which poll it on the caller's thread. Once it
  /// returns true on any rank, they throw `Interrupted` on all ranks. The data that they were
  /// overwriting is lost, but solvers stay usable.
  ///
  /// The callback must not throw or communicate. Either all ranks set one or none does.
  std::function<bool()> interrupted = nullptr;
};

/// The operation of `Communicator::all_reduce`.
enum class Reduction { sum, min, max };

/// The path that a communicator chose for one kind of memory.
struct PathChoice {
  /// Either `Path::direct` or `Path::staged`.
  Path path;
  /// The reason for the choice, in words.
  std::string reason;
};

/// Returns whether MPI has been initialized and not yet finalized.
bool mpi_is_running();

/// A private duplicate of an MPI communicator, with collective operations on host data. Copies of a
/// `Communicator` share the duplicate. An error inside MPI aborts the program.
class Communicator {
 public:
  /// Duplicates `parent`. The conversion is implicit, so an `MPI_Comm` can be passed wherever a
  /// `Communicator` is expected. The call is collective.
  ///
  /// Throws `InvalidArgument` if MPI is not running, if `parent` is `MPI_COMM_NULL`, if the options
  /// are invalid or differ between ranks, or if the machine file cannot be read.
  // NOLINTNEXTLINE(google-explicit-constructor): an MPI_Comm serves wherever this is asked for
  Communicator(MPI_Comm parent, const TransportOptions& options = {});

  int rank() const;
  int size() const;
  /// Returns the duplicated MPI communicator. The caller must not free it.
  MPI_Comm native() const;
  const TransportOptions& options() const;
  /// Returns the path that messages take from device memory if `device_memory` is true, and from
  /// host memory otherwise.
  const PathChoice& path(bool device_memory) const;

  /// Returns the pool of workspace and staging buffers. Copies and splits of this communicator
  /// share the pool, which lives as long as any of them.
  BufferPool& buffers() const;

  /// Returns the schedules for summing an array over these ranks. The first call is collective.
  const Schedules& schedules() const;

  /// Returns whether `Transport::sum` uses a schedule for an array of `bytes` bytes. The call is
  /// collective.
  ///
  /// With `SumAlgorithm::automatic`, a schedule is used for at least `shortest_scheduled_sum` bytes
  /// within one node. Between nodes it also needs a given `TransportOptions::topology`, because MPI
  /// knows the network and a discovered topology does not.
  bool sums_by_schedule(Index bytes) const;

  /// Returns a communicator of the ranks that pass the same `color`, ordered by `key`. It inherits
  /// this one's options. The call is collective.
  Communicator split(int color, int key) const;
  /// Returns a communicator of the ranks on this rank's node. The call is collective.
  Communicator node() const;
  /// Returns whether `other` has the same ranks in the same order. The call does not communicate.
  bool has_ranks_of(const Communicator& other) const;

  /// Returns the name of a rank and its host for a message, such as "rank 3 on node07". The call is
  /// collective, and all ranks must pass the same `rank`.
  std::string describe_rank(Index rank) const;

  /// Waits until all ranks have called it.
  void barrier() const;

  /// Replaces each of the `count` values in host memory by its reduction over all ranks. `Number`
  /// is `float`, `double` or `Index`. The call is collective.
  template <class Number>
  void all_reduce(Reduction reduction, Number* values, Index count) const;
  /// Returns the reduction of `value` over all ranks. `Number` is `float`, `double` or `Index`. The
  /// call is collective.
  template <class Number>
  Number all_reduce(Reduction reduction, Number value) const {
    all_reduce(reduction, &value, 1);
    return value;
  }
  /// Returns whether `condition` is true on any rank. The call is collective.
  bool any(bool condition) const { return all_reduce<Index>(Reduction::max, condition) != 0; }

  /// Replaces each of the `count` values by its sum over all ranks. The call is collective.
  void sum(float* values, Index count) const { all_reduce(Reduction::sum, values, count); }
  /// Replaces each of the `count` values by its sum over all ranks. The call is collective.
  void sum(double* values, Index count) const { all_reduce(Reduction::sum, values, count); }
  /// Replaces each of the `count` values by its maximum over all ranks. The call is collective.
  void max(double* values, Index count) const { all_reduce(Reduction::max, values, count); }
  /// Returns the sum of `value` over all ranks. The call is collective.
  double sum(double value) const { return all_reduce(Reduction::sum, value); }
  /// Returns the maximum of `value` over all ranks. The call is collective.
  double max(double value) const { return all_reduce(Reduction::max, value); }
  /// Returns the minimum of `value` over all ranks. The call is collective.
  Index min(Index value) const { return all_reduce(Reduction::min, value); }

  /// Copies `bytes` bytes of host memory at `data` from the rank `root` to all others. The call is
  /// collective.
  void broadcast(void* data, Index bytes, int root) const;
  /// Replaces `text` on every rank by that of the rank `root`. The call is collective.
  void broadcast(std::string& text, int root) const;
  /// Returns every rank's `text` in rank order on `root`, and an empty list on the other ranks. The
  /// call is collective.
  std::vector<std::string> gather(const std::string& text, int root) const;

  /// Returns every rank's `text` in rank order, on all ranks. The call is collective.
  std::vector<std::string> all_gather(const std::string& text) const;
  /// Returns every rank's `value` in rank order, on all ranks. `Plain` must be trivially copyable.
  /// The call is collective.
  template <class Plain>
  std::vector<Plain> all_gather(const Plain& value) const {
    std::vector<Plain> values(size());
    all_gather_bytes(&value, sizeof(Plain), values.data());
    return values;
  }

  /// Sends `values[r]` to each rank r, and returns the value that each rank sent to this one.
  /// `values` must have one entry for each rank. The call is collective.
  std::vector<Index> all_to_all(const std::vector<Index>& values) const;

  /// Runs `work` on this rank and makes its failure collective. `work` must not communicate. If it
  /// throws a `std::exception` on any rank, all ranks throw the error of the lowest such rank, as
  /// `InvalidArgument`, `OutOfMemory`, `Interrupted` or `Error`. The call is collective.
  void collectively(const std::function<void()>& work) const;

  /// Throws `Interrupted` on all ranks if `TransportOptions::interrupted` returns true on any. The
  /// call is collective, but costs nothing if that callback is not set.
  void check_interrupt() const;
  /// Throws `Interrupted` on this rank if its own `TransportOptions::interrupted` returns true. The
  /// call does not communicate, so it suits work inside `collectively`.
  void check_own_interrupt() const;

  /// Throws `InvalidArgument` on all ranks unless they all pass the same `values`, which are
  /// compared as doubles. The message calls the values `what`, and names a rank that differs and
  /// its host. The call is collective.
  template <class... Values>
  void require_same(const std::string& what, Values... values) const {
    require_same_numbers(what, {static_cast<double>(values)...});
  }

  /// Returns a fresh MPI tag for one collective exchange. The call does not communicate, but every
  /// rank must make it, in the same order.
  int next_tag() const;
  /// The tags below this number are free for the caller, because `next_tag` never returns them.
  static constexpr int free_tags = 16384;

 private:
  struct State;
  explicit Communicator(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Communicator adopt(MPI_Comm child) const;
  void require_same_numbers(const std::string& what, const std::vector<double>& values) const;
  void all_gather_bytes(const void* own, int bytes, void* all) const;

  std::shared_ptr<State> state_;
};

}  // namespace lytikos
