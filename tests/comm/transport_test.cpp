#include <lytikos/comm/transport.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

#include "tests/harness/ranks.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

using Values = Array<double, Exec>;
constexpr Index message_length = 3001;  // several pieces, and a short last one

/// Holds back, for some milliseconds, whatever is queued on a device after it.
void keep_device_busy(const Values& scratch) {
  for_each_index(
      "busy", Exec(), is_device<Exec> ? 1 : 0, KOKKOS_LAMBDA(Index) {
        double x = 2;
        for (int i = 0; i < 1 << 19; ++i) x = math::sqrt(x + i);
        scratch(0) = x;
      });
}

/// first + step i, queued and not waited for, so that a transport that does not wait sends garbage.
Values ramp(double first, double step = 1) {
  Values values = allocate<double, Exec>("ramp", message_length);
  keep_device_busy(values);
  for_each_index(
      "ramp", Exec(), message_length,
      KOKKOS_LAMBDA(Index i) { values(i) = first + step * double(i); });
  return values;
}

bool is_ramp(const Values& values, double first, double step = 1, const Exec& exec = Exec()) {
  std::vector<double> host(message_length);
  download(exec, host.data(), values.data(), message_length);
  for (Index i = 0; i < message_length; ++i) {
    if (host[i] != first + step * double(i)) return false;
  }
  return true;
}

void on_both_paths(const std::function<void(const Communicator&, Transport<Exec>&)>& body) {
  // Any MPI can read the memory of a CPU that plays the device.
  const Path unstaged = visible_device_count() == 0 ? Path::direct : Path::automatic;
  for (const TransportOptions& options : {TransportOptions{unstaged, 4096}, staged_in_pieces}) {
    for (const int ranks : {1, 2, 5, 6}) {
      on_ranks(ranks, options, [&](const Communicator& comm) {
        Transport<Exec> transport(comm);
        body(comm, transport);
      });
    }
  }
}

TEST(CommTransport, SaysWhichPathItTakesAndWhy) {
  on_ranks(2, {}, [](const Communicator& comm) {
    EXPECT_EQ(comm.path(false).path, Path::direct);
    EXPECT_NE(comm.path(true).path, Path::automatic);
    EXPECT_NE(comm.path(true).reason, "");
    EXPECT_FALSE(Transport<HostExecution>(comm).is_staged());
    EXPECT_TRUE(
        Transport<HostExecution>(Communicator(comm.native(), staged_in_pieces)).is_staged());
  });
}

TEST(CommTransport, SendsRoundARing) {
  on_both_paths([](const Communicator& comm, Transport<Exec>& transport) {
    const int next = (comm.rank() + 1) % comm.size();
    const int previous = (comm.rank() + comm.size() - 1) % comm.size();
    const Values out = ramp(comm.rank()), in = ramp(-1);
    Transfer transfer = transport.send(Exec(), comm, out, next);
    transfer += transport.receive(Exec(), comm, in, previous);
    transfer.wait();
    EXPECT_TRUE(is_ramp(in, previous));
  });
}

TEST(CommTransport, WhatHasArrivedIsThereForAnyInstance) {
  if (!has_second_instance()) GTEST_SKIP() << "this build has one instance";
  const auto other = make_urgent_instance(Exec());
  on_ranks(2, staged_in_pieces, [&](const Communicator& comm) {
    Transport<Exec> transport(comm);
    const Values scratch = ramp(0), values = ramp(comm.rank() + 7);
    Transfer transfer = transport.broadcast(Exec(), comm, values, 0, Route::ring);
    keep_device_busy(scratch);
    transfer.wait();
    EXPECT_TRUE(is_ramp(values, 7, 1, *other));
  });
}

TEST(CommInstances, OneThatIsOrderedAfterAnotherSeesItsResults) {
  if (!has_second_instance()) GTEST_SKIP() << "this build has one instance";
  const auto other = make_urgent_instance(Exec());
  const Values values = ramp(11);
  order_after(*other, Exec());
  EXPECT_TRUE(is_ramp(values, 11, 1, *other));
}

TEST(CommTransport, BroadcastsFromAllRootsAtOnceByEitherRoute) {
  on_both_paths([](const Communicator& comm, Transport<Exec>& transport) {
    for (const Route route : {Route::ring, Route::tree}) {
      std::vector<Values> buffers;
      std::vector<Transfer> transfers;
      for (int root = 0; root < comm.size(); ++root) {
        buffers.push_back(ramp(comm.rank()));
        transfers.push_back(transport.broadcast(Exec(), comm, buffers.back(), root, route));
      }
      for (int root = comm.size() - 1; root >= 0; --root) {
        transfers[root].wait_for_arrival();
        EXPECT_TRUE(is_ramp(buffers[root], root));
      }
    }
  });
}

TEST(CommTransport, Sums) {
  on_both_paths([](const Communicator& comm, Transport<Exec>& transport) {
    const Values values = ramp(comm.rank());
    transport.sum(Exec(), comm, values);
    EXPECT_TRUE(is_ramp(values, comm.size() * (comm.size() - 1) / 2.0, comm.size()));
  });
}

TEST(CommTransport, ExchangesHalosAlongAChain) {
  on_both_paths([](const Communicator& comm, Transport<Exec>& transport) {
    const int rank = comm.rank();
    const bool first = rank == 0, last = rank + 1 == comm.size();
    const Values down = ramp(10 * rank), up = ramp(10 * rank + 1), below = ramp(-1),
                 above = ramp(-1);
    transport
        .exchange_halos(Exec(), comm, {first ? MPI_PROC_NULL : rank - 1, down, below},
                        {last ? MPI_PROC_NULL : rank + 1, up, above})
        .wait();
    EXPECT_TRUE(is_ramp(below, first ? -1 : 10 * rank - 9));
    EXPECT_TRUE(is_ramp(above, last ? -1 : 10 * rank + 10));
  });
}

TEST(CommBufferPool, LendsABufferToOneUserAtATimeAndKeepsNoMoreThanWereInUse) {
  const auto pool = BufferPool::make();
  const auto take = [&](Index count) { return pool->take<double, Exec>("test", count); };
  Observer observer;
  for (int round = 0; round < 3; ++round) {
    const auto first = take(100), second = take(10);
    EXPECT_NE(first, second);
  }
  EXPECT_EQ(observer.allocations.size(), 2U);
  const std::weak_ptr<double> outgrown = take(100);
  take(1000);
  EXPECT_TRUE(outgrown.expired());
  EXPECT_NE(take(500), take(10));
  EXPECT_EQ(observer.allocations.size(), 3U);
}

TEST(CommTransport, RefusesAViewWithGaps) {
  const Kokkos::View<double**, Kokkos::LayoutLeft> matrix("matrix", 4, 4);
  EXPECT_THROW(Buffer(Kokkos::subview(matrix, std::pair(0, 2), Kokkos::ALL)), InvalidArgument);
}

}  // namespace
}  // namespace lytikos::test
