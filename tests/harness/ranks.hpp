// One launch on six ranks serves all smaller runs, on its first ranks. A test may use EXPECT and
// never ASSERT, since a rank that leaves early would hang the others.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include <lytikos/comm/machine_file.hpp>
#include <lytikos/comm/process_grid.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos::test {

using Exec = DefaultExecution;

/// Staged, in pieces so small that a test's messages have several.
inline const TransportOptions staged_in_pieces{Path::staged, 4096};

/// As if a machine file held these settings.
inline TransportOptions tuned(const Tuning& tuning, TransportOptions options = {}) {
  options.machine = std::make_shared<MachineFile>(MachineFile{std::nullopt, 1, tuning});
  return options;
}

/// Runs `body` on the first `ranks` ranks, if the launch has that many, while the rest sleep.
inline void on_ranks(int ranks, const TransportOptions& options,
                     const std::function<void(const Communicator&)>& body) {
  int rank = 0, size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (ranks > size) return;
  MPI_Comm first = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &first);
  if (first != MPI_COMM_NULL) {
    SCOPED_TRACE(std::to_string(ranks) +
                 (options.path == Path::staged ? " ranks, staged" : " ranks"));
    EXPECT_NO_THROW(body(Communicator(first, options)));  // the other ranks wait below
    MPI_Comm_free(&first);
  }
  MPI_Request all_done = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &all_done);
  for (int done = 0; MPI_Test(&all_done, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

inline void on_grid(GridShape shape, const TransportOptions& options,
                    const std::function<void(const ProcessGrid&)>& body) {
  SCOPED_TRACE("grid " + std::to_string(shape.rows) + "x" + std::to_string(shape.columns));
  on_ranks(shape.rows * shape.columns, options,
           [&](const Communicator& comm) { body(ProcessGrid(comm, shape)); });
}

/// Every kind of grid, with both transports.
inline void on_each_grid(const std::function<void(const ProcessGrid&)>& body) {
  on_grid({1, 1}, {}, body);
  for (const GridShape shape : {GridShape{1, 2}, {2, 1}, {3, 1}, {2, 3}, {3, 2}}) {
    // Without a GPU-aware MPI the automatic path of a device is staged too.
    on_grid(shape, {}, body);
    on_grid(shape, staged_in_pieces, body);
  }
}

}  // namespace lytikos::test
