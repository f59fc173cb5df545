#include <utility>

#include <lytikos/comm/schedule.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/launch.hpp>

namespace lytikos {
namespace {

template <class Part>
struct AddArrived {
  Part* values;
  const Part* arrived;
  KOKKOS_FUNCTION void operator()(Index i, Index) const { values[i] += arrived[i]; }
};

/// The batches of a schedule, with only the moves that concern `rank`.
std::vector<std::vector<Schedule::Move>> moves_of(const Schedule& schedule, int rank) {
  std::vector<std::vector<Schedule::Move>> own;
  for (const Schedule::Batch& batch : schedule.batches) {
    own.emplace_back();
    for (const Schedule::Move& move : batch.moves) {
      if (move.from == rank || move.to == rank) own.back().push_back(move);
    }
  }
  return own;
}

}  // namespace

template <class Exec>
template <class Part>
void Transport<Exec>::sum_by_schedule(const Exec& exec, const Communicator& comm, Part* values,
                                      Index count) {
  const Index segment = smaller<Index>(count, comm.schedules().segment_bytes() / sizeof(Part));
  const int me = comm.rank(), tag = comm.next_tag();
  const auto batches = moves_of(comm.schedules().for_bytes(count * sizeof(Part)), me);
  const auto is_added_here = [&](const Schedule::Move& move) { return move.to == me && move.adds; };

  Index room = 0;
  for (const auto& moves : batches) {
    Index arriving = 0;
    for (const auto& move : moves) {
      if (is_added_here(move)) arriving += move.elements(segment).size() + 1;
    }
    room = larger(room, arriving);
  }
  std::shared_ptr<Part> arrivals;  // what has come and is still to be added
  comm.collectively([&] { arrivals = comm.buffers().take<Part, Exec>("lytikos::arrivals", room); });

  for (Index first = 0; first < count; first += segment) {
    const Index length = smaller(segment, count - first);
    for (const auto& moves : batches) {
      std::vector<std::pair<AddArrived<Part>, Index>> additions;
      Transfer transfer;
      Part* free = arrivals.get();
      for (const auto& move : moves) {
        const Range range = move.elements(length);
        Part* place = values + first + range.begin;
        if (is_added_here(move)) {
          additions.push_back({{place, free}, range.size()});
          place = std::exchange(free, free + range.size());
        }
        const Buffer buffer(place, range.size());
        transfer += move.to == me ? receive(exec, comm, buffer, move.from, tag)
                                  : send(exec, comm, buffer, move.to, tag);
      }
      transfer.wait();
      for (const auto& [add, size] : additions) for_each_entry("lytikos::add", exec, size, 1, add);
    }
  }
  exec.fence();
}

#define INSTANTIATE(Part, Exec) \
  template void Transport<Exec>::sum_by_schedule(const Exec&, const Communicator&, Part*, Index);
LYTIKOS_WITH_EACH_SPACE(INSTANTIATE, float)
LYTIKOS_WITH_EACH_SPACE(INSTANTIATE, double)
#undef INSTANTIATE

}  // namespace lytikos
