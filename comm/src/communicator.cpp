#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>
#include <optional>
#include <utility>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/comm/machine_file.hpp>
#include <lytikos/comm/schedule.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/message.hpp>

#include "comm/internal/gpu_awareness.hpp"

namespace lytikos {
namespace {

/// MPI counts in int.
constexpr Index longest_message = Index{1} << 30;

template <class T>
void reduce_in_place(T* values, Index count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  for (Index done = 0; done < count; done += longest_message) {
    const auto length = static_cast<int>(std::min(longest_message, count - done));
    MPI_Allreduce(MPI_IN_PLACE, values + done, length, type, op, comm);
  }
}

/// A number that differs, as a rule, between topologies that give different schedules.
double fingerprint(const Topology* topology) {
  if (topology == nullptr) return 0;
  double print = 1;
  for (const Topology::Part& part : topology->parts) {
    for (const double figure :
         {double(part.parent), double(part.rank), double(part.lanes), double(part.limit),
          double(part.stores), 1e9 * part.link.latency, part.link.bandwidth}) {
      print = std::fmod(31 * print + figure, 1e12 + 39);
    }
  }
  return print;
}

double fingerprint(const MachineFile* machine) {
  return machine == nullptr ? 0 : static_cast<double>(std::hash<std::string>()(machine->yaml()));
}

}  // namespace

bool mpi_is_running() {
  int started = 0, finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

struct Communicator::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (comm != MPI_COMM_NULL && mpi_is_running()) MPI_Comm_free(&comm);
  }

  void take(MPI_Comm own) {
    comm = own;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
  }

  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  int size = 0;
  int last_tag = 0;
  std::optional<bool> is_on_one_node;
  TransportOptions options;
  std::shared_ptr<BufferPool> buffers;
  PathChoice host_path{};
  PathChoice device_path{};
  int rank_in_topology = 0;  // which is that of the communicator that all splits started from
  std::optional<Schedules> schedules;
};

Communicator::Communicator(MPI_Comm parent, const TransportOptions& options)
    : state_(std::make_shared<State>()) {
  require(mpi_is_running(), "MPI must be initialized before Lytikos is used");
  require(parent != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Comm_dup(parent, &own);
  state_->take(own);
  state_->options = options;
  state_->buffers = BufferPool::make();
  state_->rank_in_topology = rank();
  require_same("the transport's options", options.path, options.piece_bytes, options.sum,
               fingerprint(options.topology.get()), fingerprint(options.machine.get()),
               options.interrupted != nullptr);
  if (!options.machine) {
    const std::string file = machine_file_in_environment(*this);
    state_->options.machine = std::make_shared<MachineFile>(
        file.empty() ? MachineFile{} : read_machine_file(*this, file));
  }
  require(options.piece_bytes >= 16 && options.piece_bytes <= longest_message,
          "the transport's piece_bytes must lie between 16 and 2^30");
  if (options.topology) {
    options.topology->check();
    require(options.topology->ranks() == size(),
            "the topology has " + std::to_string(options.topology->ranks()) +
                " ranks, and the communicator " + std::to_string(size()));
  }

  if (options.path != Path::automatic) {
    state_->host_path = state_->device_path = {options.path, "chosen by the user"};
    return;
  }
  state_->host_path = {Path::direct, "the data is in host memory"};
  PathChoice& choice = state_->device_path = choose_device_path(mpi_installation());
  const Index staging = min(choice.path == Path::staged ? rank() : size());
  if (staging < size()) {
    choice.path = Path::staged;
    broadcast(choice.reason, static_cast<int>(staging));
  }
}

int Communicator::rank() const { return state_->rank; }
int Communicator::size() const { return state_->size; }
MPI_Comm Communicator::native() const { return state_->comm; }
const TransportOptions& Communicator::options() const { return state_->options; }
BufferPool& Communicator::buffers() const { return *state_->buffers; }

const PathChoice& Communicator::path(bool device_memory) const {
  return device_memory ? state_->device_path : state_->host_path;
}

const Schedules& Communicator::schedules() const {
  if (state_->schedules) return *state_->schedules;
  if (const auto& given = options().topology) {
    return state_->schedules.emplace(given->restricted_to(all_gather(state_->rank_in_topology)));
  }
  const Machine machine = machine_of(*this, is_device<DefaultExecution>);
  return state_->schedules.emplace(topology_of_places(all_gather(place_of_this_rank()), machine));
}

Communicator Communicator::adopt(MPI_Comm child) const {
  auto state = std::make_shared<State>();
  state->take(child);
  state->options = state_->options;
  state->buffers = state_->buffers;
  state->rank_in_topology = state_->rank_in_topology;
  state->host_path = state_->host_path;
  state->device_path = state_->device_path;
  return Communicator(state);
}

Communicator Communicator::split(int color, int key) const {
  MPI_Comm child = MPI_COMM_NULL;
  MPI_Comm_split(native(), color, key, &child);
  return adopt(child);
}

Communicator Communicator::node() const {
  MPI_Comm child = MPI_COMM_NULL;
  MPI_Comm_split_type(native(), MPI_COMM_TYPE_SHARED, rank(), MPI_INFO_NULL, &child);
  return adopt(child);
}

bool Communicator::has_ranks_of(const Communicator& other) const {
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(native(), other.native(), &relation);
  return relation == MPI_IDENT || relation == MPI_CONGRUENT;
}

bool Communicator::sums_by_schedule(Index bytes) const {
  if (options().sum != SumAlgorithm::automatic) return options().sum == SumAlgorithm::schedule;
  if (bytes < shortest_scheduled_sum) return false;
  if (!state_->is_on_one_node) state_->is_on_one_node = node().size() == size();
  return *state_->is_on_one_node || options().topology;
}

std::string Communicator::describe_rank(Index rank) const {
  std::string host(MPI_MAX_PROCESSOR_NAME, '\0');
  int length = 0;
  MPI_Get_processor_name(host.data(), &length);
  host.resize(length);
  broadcast(host, static_cast<int>(rank));
  return "rank " + std::to_string(rank) + " on " + host;
}

void Communicator::barrier() const { MPI_Barrier(native()); }

template <class Number>
void Communicator::all_reduce(Reduction reduction, Number* values, Index count) const {
  if (size() == 1) return;
  MPI_Datatype type = std::is_same_v<Number, float>    ? MPI_FLOAT
                      : std::is_same_v<Number, double> ? MPI_DOUBLE
                                                       : MPI_INT64_T;
  MPI_Op op = reduction == Reduction::sum   ? MPI_SUM
              : reduction == Reduction::min ? MPI_MIN
                                            : MPI_MAX;
  reduce_in_place(values, count, type, op, native());
}

template void Communicator::all_reduce(Reduction, float*, Index) const;
template void Communicator::all_reduce(Reduction, double*, Index) const;
template void Communicator::all_reduce(Reduction, Index*, Index) const;

void Communicator::broadcast(void* data, Index bytes, int root) const {
  for (Index done = 0; done < bytes; done += longest_message) {
    const auto length = static_cast<int>(std::min(longest_message, bytes - done));
    MPI_Bcast(static_cast<char*>(data) + done, length, MPI_BYTE, root, native());
  }
}

void Communicator::broadcast(std::string& text, int root) const {
  auto length = static_cast<Index>(text.size());
  broadcast(&length, sizeof length, root);
  text.resize(length);
  broadcast(text.data(), length, root);
}

std::vector<std::string> Communicator::gather(const std::string& text, int root) const {
  // MPI_Gatherv would place the texts by offsets that overflow at 2 GiB.
  const std::vector<Index> lengths = all_gather(static_cast<Index>(text.size()));
  const int tag = next_tag();
  std::vector<std::string> texts(rank() == root ? size() : 0);
  for (int from = 0; from < size(); ++from) {
    if (rank() == root) texts[from] = from == root ? text : std::string(lengths[from], '\0');
    for (Index done = 0; from != root && done < lengths[from]; done += longest_message) {
      const auto length = static_cast<int>(std::min(longest_message, lengths[from] - done));
      if (rank() == from) MPI_Send(&text[done], length, MPI_BYTE, root, tag, native());
      if (rank() != root) continue;
      MPI_Recv(&texts[from][done], length, MPI_BYTE, from, tag, native(), MPI_STATUS_IGNORE);
    }
  }
  return texts;
}

std::vector<std::string> Communicator::all_gather(const std::string& text) const {
  const std::vector<Index> lengths = all_gather(static_cast<Index>(text.size()));
  std::string joined;
  for (const std::string& each : gather(text, 0)) joined += each;
  broadcast(joined, 0);
  std::vector<std::string> texts;
  texts.reserve(lengths.size());
  Index start = 0;
  for (const Index length : lengths)
    texts.push_back(joined.substr(std::exchange(start, start + length), length));
  return texts;
}

void Communicator::all_gather_bytes(const void* own, int bytes, void* all) const {
  MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, native());
}

std::vector<Index> Communicator::all_to_all(const std::vector<Index>& values) const {
  std::vector<Index> received(size());
  MPI_Alltoall(values.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, native());
  return received;
}

void Communicator::collectively(const std::function<void()>& work) const {
  enum Kind : char { invalid = 'i', memory = 'm', interrupt = 's', other = 'o' };
  std::string failure;  // its kind, then its message
  try {
    work();
  } catch (const InvalidArgument& error) {
    failure = char{invalid} + std::string(error.what());
  } catch (const OutOfMemory& error) {
    failure = char{memory} + std::string(error.what());
  } catch (const Interrupted&) {
    failure = char{interrupt};
  } catch (const std::bad_alloc&) {
    failure = char{memory} + std::string("out of host memory");
  } catch (const std::exception& error) {
    failure = char{other} + std::string(error.what());
  }
  const Index first = min(failure.empty() ? size() : rank());
  if (first == size()) return;
  broadcast(failure, static_cast<int>(first));
  const std::string message = failure.substr(1);
  if (failure[0] == invalid) throw InvalidArgument(message);
  if (failure[0] == interrupt) throw Interrupted();
  if (failure[0] == memory) {
    // A group within these ranks may have named one of its own.
    throw OutOfMemory(message.substr(0, message.rfind(" on rank ")) + " on rank " +
                      std::to_string(first));
  }
  throw Error(message);
}

void Communicator::check_interrupt() const {
  if (options().interrupted && any(options().interrupted())) throw Interrupted();
}

void Communicator::check_own_interrupt() const {
  if (options().interrupted && options().interrupted()) throw Interrupted();
}

void Communicator::require_same_numbers(const std::string& what,
                                        const std::vector<double>& values) const {
  if (size() == 1) return;
  // The AND of some bits and the AND of their complement tell whether all ranks hold the same.
  const std::size_t count = values.size();
  std::vector<std::uint64_t> bits(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&bits[i], &values[i], sizeof(double));
    bits[count + i] = ~bits[i];
  }
  reduce_in_place(bits.data(), static_cast<Index>(bits.size()), MPI_UINT64_T, MPI_BAND, native());
  for (std::size_t i = 0; i < count; ++i) {
    if (bits[i] == ~bits[count + i]) continue;
    std::uint64_t own = 0;
    std::memcpy(&own, &values[i], sizeof own);
    const std::vector<std::uint64_t> all = all_gather(own);
    const Index other =
        std::adjacent_find(all.begin(), all.end(), std::not_equal_to<>()) - all.begin() + 1;
    const std::string first = describe_rank(0);
    throw InvalidArgument(sentence(what, " must be the same on every rank; ", describe_rank(other),
                                   " differs from ", first));
  }
}

int Communicator::next_tag() const {
  // The standard promises tags up to 32767.
  state_->last_tag = (state_->last_tag + 1) % free_tags;
  return free_tags + state_->last_tag;
}

}  // namespace lytikos
