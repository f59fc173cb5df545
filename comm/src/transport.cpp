#include <array>

#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>

#include "comm/src/relay.hpp"

namespace lytikos {
namespace {

template <class Exec>
Copier copier_on(const Exec& exec) {
  return {[exec](char* pinned, const char* from, Index bytes) {
            const Region region("lytikos::message");
            copy_elements<StagingMemory<Exec>, Exec>(exec, pinned, from, bytes);
          },
          [exec](char* to, const char* pinned, Index bytes) {
            copy_elements<Exec, StagingMemory<Exec>>(exec, to, pinned, bytes);
          },
          [exec] { exec.fence(); }};
}

/// Pieces are taken while messages are under way, where an exception on one rank would leave the
/// others waiting. So ordinary memory, which is only slower, stands in for pinned that is refused.
template <class Exec>
RelayHub::Source pieces_of(const Communicator& comm) {
  return [comm](Index bytes) -> RelayHub::Piece {
    try {
      return comm.buffers().take<char, StagingMemory<Exec>>("lytikos::staging", bytes);
    } catch (const OutOfMemory&) {
      return {new char[bytes], std::default_delete<char[]>()};
    }
  };
}

/// Two pinned pieces take turns, so that one is copied while MPI sums the other.
template <class Part>
void sum_in_pieces(RelayHub& hub, const Copier& copier, const Communicator& comm, Part* values,
                   Index count) {
  constexpr Index size = sizeof(Part);
  const Index length = hub.options().piece_bytes / size;
  const auto piece_at = [&](Index piece) { return Range{0, count}.piece(piece * length, length); };
  const Index pieces = divide_up(count, length);
  copier.fence();
  const Index piece_bytes = piece_at(0).size() * size;
  const std::array pinned{hub.borrow(piece_bytes), hub.borrow(piece_bytes)};
  char* const bytes = reinterpret_cast<char*>(values);
  const auto fetch = [&](Index i) {
    copier.to_host(pinned[i % 2].get(), bytes + piece_at(i).begin * size,
                   piece_at(i).size() * size);
  };
  fetch(0);
  for (Index i = 0; i < pieces; ++i) {
    copier.fence();
    fetch(i + 1);
    comm.sum(reinterpret_cast<Part*>(pinned[i % 2].get()), piece_at(i).size());
    copier.from_host(bytes + piece_at(i).begin * size, pinned[i % 2].get(),
                     piece_at(i).size() * size);
  }
  copier.fence();
}

}  // namespace

Route quicker_route(const Communicator& comm, Index bytes) {
  const auto pieces = static_cast<double>(divide_up(bytes, comm.options().piece_bytes));
  return ring_length(comm.size(), pieces) <= tree_length(comm.size(), pieces) ? Route::ring
                                                                              : Route::tree;
}

template <class Exec>
Transport<Exec>::Transport(const Communicator& comm) {
  const bool staged = comm.path(is_device<Exec>).path == Path::staged;
  hub_ = std::make_shared<RelayHub>(comm.options(), staged ? pieces_of<Exec>(comm) : nullptr);
}

template <class Exec>
bool Transport<Exec>::is_staged() const {
  return hub_->is_staged();
}

template <class Exec>
Transfer Transport<Exec>::relay(const Exec& exec, const Communicator& comm, Buffer buffer, int tag,
                                int from, std::vector<int> to) {
  if (buffer.bytes == 0 || (from == MPI_PROC_NULL && to.empty())) return {};
  exec.fence();
  return Transfer(std::make_shared<Relay>(hub_, copier_on(exec), buffer,
                                          Relay::Ends{comm, tag, from, std::move(to)}));
}

template <class Exec>
Transfer Transport<Exec>::send(const Exec& exec, const Communicator& comm, Buffer buffer, int to,
                               int tag) {
  if (to == MPI_PROC_NULL) return {};
  return relay(exec, comm, buffer, tag, MPI_PROC_NULL, {to});
}

template <class Exec>
Transfer Transport<Exec>::receive(const Exec& exec, const Communicator& comm, Buffer buffer,
                                  int from, int tag) {
  return relay(exec, comm, buffer, tag, from, {});
}

template <class Exec>
Transfer Transport<Exec>::broadcast(const Exec& exec, const Communicator& comm, Buffer buffer,
                                    int root, Route route) {
  const int size = comm.size();
  const int place = (comm.rank() - root + size) % size;
  const auto rank_at = [&](int other) { return (other + root) % size; };
  int parent = place - 1;
  std::vector<int> children;
  if (route == Route::ring) {
    if (place + 1 < size) children.push_back(rank_at(place + 1));
  } else {
    int reach = 1;  // the lowest power of two above `place`
    while (reach <= place) reach *= 2;
    parent = place - reach / 2;
    for (; place + reach < size; reach *= 2) children.push_back(rank_at(place + reach));
  }
  return relay(exec, comm, buffer, comm.next_tag(), place == 0 ? MPI_PROC_NULL : rank_at(parent),
               std::move(children));
}

template <class Exec>
Transfer Transport<Exec>::exchange_halos(const Exec& exec, const Communicator& comm,
                                         const Halo& below, const Halo& above) {
  const int upward = comm.next_tag(), downward = comm.next_tag();
  Transfer transfer = receive(exec, comm, below.incoming, below.neighbour, upward);
  transfer += receive(exec, comm, above.incoming, above.neighbour, downward);
  transfer += send(exec, comm, above.outgoing, above.neighbour, upward);
  transfer += send(exec, comm, below.outgoing, below.neighbour, downward);
  return transfer;
}

template <class Exec>
Transfer Transport<Exec>::exchange(const Exec& exec, const Communicator& comm,
                                   const std::vector<Buffer>& outgoing,
                                   const std::vector<Buffer>& incoming) {
  const int tag = comm.next_tag(), me = comm.rank(), size = comm.size();
  Transfer transfer;
  for (int step = 1; step < size; ++step) {
    const int from = (me + size - step) % size;
    transfer += receive(exec, comm, incoming[from], from, tag);
  }
  for (int step = 1; step < size; ++step) {
    const int to = (me + step) % size;
    transfer += send(exec, comm, outgoing[to], to, tag);
  }
  copy_elements<Exec, Exec>(exec, incoming[me].data, outgoing[me].data, outgoing[me].bytes);
  return transfer;
}

template <class Exec>
template <class Part>
void Transport<Exec>::sum_parts(const Exec& exec, const Communicator& comm, Part* values,
                                Index count) {
  if (comm.size() == 1 || count == 0) return;
  if (comm.sums_by_schedule(count * sizeof(Part))) {
    sum_by_schedule(exec, comm, values, count);
  } else if (is_staged()) {
    sum_in_pieces(*hub_, copier_on(exec), comm, values, count);
  } else {
    exec.fence();
    // Beside ranks that stage, the calls must be cut as theirs are.
    const bool whole = !is_device<DefaultExecution> || comm.path(true).path == Path::direct;
    const Index length = whole ? count : comm.options().piece_bytes / Index{sizeof(Part)};
    for (Index i = 0; i < count; i += length) comm.sum(values + i, smaller(length, count - i));
  }
}

template <class Exec>
void Transport<Exec>::sum(const Exec& exec, const Communicator& comm, float* values, Index count) {
  sum_parts(exec, comm, values, count);
}

template <class Exec>
void Transport<Exec>::sum(const Exec& exec, const Communicator& comm, double* values, Index count) {
  sum_parts(exec, comm, values, count);
}

#define INSTANTIATE(Exec) template class Transport<Exec>;
LYTIKOS_FOR_EACH_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
