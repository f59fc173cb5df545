// These take the place of MPI's functions, and reach them by its profiling interface.
#include "tests/faults/unruly_mpi.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include <mpi.h>

#include "tests/harness/traffic.hpp"

namespace lytikos::test {
namespace {

constexpr char poison = '\xFF';

/// MPI works on `twin`, and the caller holds a generalized request.
struct Flight {
  char* buffer;
  std::vector<char> twin;
  bool receives;
  int polls_left;
  MPI_Request real = MPI_REQUEST_NULL;
};

class Airspace {
 public:
  explicit Airspace(unsigned seed) : engine_(seed) {}

  Flight& take_off(const void* buffer, int bytes, bool receives, MPI_Request* request) {
    MPI_Grequest_start([](void*, MPI_Status*) { return MPI_SUCCESS; },
                       [](void*) { return MPI_SUCCESS; }, [](void*, int) { return MPI_SUCCESS; },
                       nullptr, request);
    char* const data = static_cast<char*>(const_cast<void*>(buffer));
    if (receives) std::fill_n(data, bytes, poison);
    ++transfers;
    const int polls = engine_() % 4 == 0 ? 0 : 1 << engine_() % 7;
    return flights[*request] = {data, {data, data + bytes}, receives, polls};
  }

  void poll(MPI_Request request) {
    const auto found = flights.find(request);
    if (found == flights.end()) return;
    Flight& flight = found->second;
    int done = 0;
    PMPI_Test(&flight.real, &done, MPI_STATUS_IGNORE);
    if (done == 0 || flight.polls_left-- > 0) return;
    const auto size = static_cast<std::ptrdiff_t>(flight.twin.size());
    const bool intact = flight.receives
                            ? std::count(flight.buffer, flight.buffer + size, poison) == size
                            : std::equal(flight.twin.begin(), flight.twin.end(), flight.buffer);
    if (!intact) ++overwritten;
    if (flight.receives) std::copy(flight.twin.begin(), flight.twin.end(), flight.buffer);
    MPI_Grequest_complete(request);
    flights.erase(found);
  }

  std::map<MPI_Request, Flight> flights;
  int transfers = 0;
  int overwritten = 0;

 private:
  std::mt19937 engine_;
};

std::optional<Airspace> airspace;

}  // namespace

UnrulyMpi::UnrulyMpi(unsigned seed) { airspace.emplace(seed); }
UnrulyMpi::~UnrulyMpi() { airspace.reset(); }

int UnrulyMpi::transfers() const { return airspace->transfers; }
int UnrulyMpi::faults() const {
  return airspace->overwritten + static_cast<int>(airspace->flights.size());
}

}  // namespace lytikos::test

using lytikos::test::airspace;
using lytikos::test::traffic;

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  ++traffic.messages;
  ++traffic.reductions;
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  ++traffic.messages;
  traffic.start();
  if (!airspace || type != MPI_BYTE) return PMPI_Isend(buffer, count, type, to, tag, comm, request);
  auto& flight = airspace->take_off(buffer, count, false, request);
  return PMPI_Isend(flight.twin.data(), count, type, to, tag, comm, &flight.real);
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  traffic.start();
  if (!airspace || type != MPI_BYTE)
    return PMPI_Irecv(buffer, count, type, from, tag, comm, request);
  auto& flight = airspace->take_off(buffer, count, true, request);
  return PMPI_Irecv(flight.twin.data(), count, type, from, tag, comm, &flight.real);
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  traffic.poll();
  if (airspace) airspace->poll(*request);
  return PMPI_Test(request, done, status);
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  traffic.poll();
  for (int k = 0; airspace && k < count; ++k) airspace->poll(requests[k]);
  return PMPI_Testall(count, requests, done, statuses);
}
