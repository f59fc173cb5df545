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

/// How the data of a view reaches MPI.
enum class Path {
  automatic,  ///< direct for host memory, and for device memory where MPI says that it takes it
  direct,     ///< MPI is handed the view's own memory
  staged      ///< through pinned host buffers
};

class BufferPool;
class Schedules;
struct MachineFile;
struct Topology;

/// How a Transport sums an array over ranks.
enum class SumAlgorithm {
  automatic,  ///< see Communicator::sums_by_schedule
  schedule,   ///< by the quickest schedule for the topology
  mpi         ///< by MPI_Allreduce
};

/// In bytes. On a shorter sum a schedule does not reliably beat MPI's own code.
constexpr Index shortest_scheduled_sum = Index{16} << 20;

struct TransportOptions {
  Path path = Path::automatic;
  /// Longer messages travel in pieces of this size, so that copies and forwarding overlap.
  Index piece_bytes = Index{2} << 20;
  /// Holds each message back by this many seconds, to show what a slow network would expose.
  double delay = 0;
  SumAlgorithm sum = SumAlgorithm::automatic;
  /// How the ranks are wired. Without one it is discovered when a sum first needs it.
  std::shared_ptr<const Topology> topology = nullptr;
  /// What the solvers know of this machine. Without one, the file that LYTIKOS_MACHINE names.
  std::shared_ptr<const MachineFile> machine = nullptr;
  /// Long calls ask this now and then, on the caller's thread. Once it is true on any rank, they
  /// throw Interrupted on all. What they were overwriting is lost, and solvers stay usable. It must
  /// not throw or communicate, and all ranks or none give one.
  std::function<bool()> interrupted = nullptr;
};

enum class Reduction { sum, min, max };

/// The path that was chosen, direct or staged, and why.
struct PathChoice {
  Path path;
  std::string reason;
};

/// Whether MPI has been initialized, and not yet finalized.
bool mpi_is_running();

/// A private duplicate of an MPI communicator, and the collective calls on host data. Copies share
/// the duplicate.
class Communicator {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): an MPI_Comm serves wherever this is asked for
  Communicator(MPI_Comm parent, const TransportOptions& options = {});

  int rank() const;
  int size() const;
  MPI_Comm native() const;
  const TransportOptions& options() const;
  const PathChoice& path(bool device_memory) const;

  /// Workspace and staging buffers, which copies and splits share, and which last as long as they.
  BufferPool& buffers() const;

  /// The ways to sum over these ranks. The first call is collective.
  const Schedules& schedules() const;

  /// Whether a Transport sums so many bytes by a schedule. Unless the options say otherwise, it
  /// does so for a long sum within one node. Between nodes MPI knows the network and a discovered
  /// topology does not, so a schedule is taken there only for a topology that was given.
  /// Collective.
  bool sums_by_schedule(Index bytes) const;

  /// The ranks that give one `color`, in the order of `key`.
  Communicator split(int color, int key) const;
  /// The ranks that share this rank's node.
  Communicator node() const;
  /// Whether both have the same ranks in the same order.
  bool has_ranks_of(const Communicator& other) const;

  /// Names a rank and its host for a message, as in "rank 3 on node07". Collective.
  std::string describe_rank(Index rank) const;

  void barrier() const;

  /// Replaces each value by its reduction over ranks. Number is float, double or Index.
  template <class Number>
  void all_reduce(Reduction reduction, Number* values, Index count) const;
  template <class Number>
  Number all_reduce(Reduction reduction, Number value) const {
    all_reduce(reduction, &value, 1);
    return value;
  }
  bool any(bool condition) const { return all_reduce<Index>(Reduction::max, condition) != 0; }

  void sum(float* values, Index count) const { all_reduce(Reduction::sum, values, count); }
  void sum(double* values, Index count) const { all_reduce(Reduction::sum, values, count); }
  void max(double* values, Index count) const { all_reduce(Reduction::max, values, count); }
  double sum(double value) const { return all_reduce(Reduction::sum, value); }
  double max(double value) const { return all_reduce(Reduction::max, value); }
  Index min(Index value) const { return all_reduce(Reduction::min, value); }

  void broadcast(void* data, Index bytes, int root) const;
  void broadcast(std::string& text, int root) const;
  /// Every rank's text, on `root`.
  std::vector<std::string> gather(const std::string& text, int root) const;

  /// Every rank's text, on every rank.
  std::vector<std::string> all_gather(const std::string& text) const;
  /// Every rank's value, on every rank.
  template <class Plain>
  std::vector<Plain> all_gather(const Plain& value) const {
    std::vector<Plain> values(size());
    all_gather_bytes(&value, sizeof(Plain), values.data());
    return values;
  }

  /// Gives each rank its number of `values`, and returns those that the ranks gave this one.
  std::vector<Index> all_to_all(const std::vector<Index>& values) const;

  /// Runs `work`, which must not communicate. If that throws on any rank, every rank throws what
  /// the lowest of those did, as an InvalidArgument, OutOfMemory, Interrupted or Error.
  void collectively(const std::function<void()>& work) const;

  /// Throws Interrupted on every rank, if any is. Without options().interrupted it costs nothing.
  void check_interrupt() const;
  /// The same on this rank alone, for work within `collectively`.
  void check_own_interrupt() const;

  /// Throws InvalidArgument on every rank unless all give the same values. The message names a
  /// rank that differs, and its host.
  template <class... Values>
  void require_same(const std::string& what, Values... values) const {
    require_same_numbers(what, {static_cast<double>(values)...});
  }

  /// A tag for one collective exchange. Every rank must ask, in the same order.
  int next_tag() const;
  /// Tags below this are never given out by next_tag.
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
