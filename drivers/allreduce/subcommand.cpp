#include <optional>
#include <sstream>

#include <lytikos/comm/schedule.hpp>
#include <lytikos/comm/settings.hpp>
#include <lytikos/io/topology_file.hpp>

#include "drivers/allreduce/contest.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

/// "0 += 1 [0, 0.5)" has rank 0 add the first half of rank 1's array to its own.
std::vector<Report> describe_batches(const Schedule& schedule) {
  std::vector<Report> batches;
  int step = 1;
  for (const Schedule::Batch& batch : schedule.batches) {
    std::ostringstream moves;
    moves.precision(4);
    for (const Schedule::Move& move : batch.moves) {
      moves << (&move == batch.moves.data() ? "" : "; ") << move.to << (move.adds ? " += " : " = ")
            << move.from << " [" << double(move.part.begin) / Schedule::whole << ", "
            << double(move.part.end) / Schedule::whole << ")";
    }
    batches.emplace_back().add("step", step).add("takes", batch.steps).add("moves", moves.str());
    step += batch.steps;
  }
  return batches;
}

Status run_allreduce(const Communicator& world, const Options& options) {
  const Index count = divide_up(options.integer("bytes", 0, Index{1} << 60), sizeof(double));
  const Index bytes = count * Index{sizeof(double)};
  TransportOptions transport = world.options();
  transport.sum = options.choice(sum_setting);
  if (options.given("topology")) {
    transport.topology =
        std::make_shared<Topology>(io::read_topology(world, options.text("topology")));
  }
  const int ranks = transport.topology ? transport.topology->ranks() : world.size();
  if (ranks != world.size() && world.size() > 1) {
    options.refuse("topology", "it has " + std::to_string(ranks) +
                                   " ranks; start that many, or one to see the schedule alone");
  }
  std::optional<Communicator> comm;
  if (ranks == world.size()) comm.emplace(world.native(), transport);
  const Schedule schedule =
      (comm ? comm->schedules() : Schedules(*transport.topology)).for_bytes(bytes);
  std::optional<SumContest> contest;
  if (comm) contest = contest_sums(*comm, count);

  const bool scheduled =
      comm ? comm->sums_by_schedule(bytes)
           : transport.sum == SumAlgorithm::schedule ||
                 (transport.sum == SumAlgorithm::automatic && bytes >= shortest_scheduled_sum);
  const Status status = contest && contest->error != 0 ? Status::inaccurate : Status::ok;
  Report report;
  report.add("status", status)
      .add("ranks", ranks)
      .add("bytes", Bytes{double(bytes)})
      .add("algorithm", scheduled ? "schedule" : "mpi")
      .add("schedule", schedule.name)
      .add("steps", schedule.steps())
      .add("transfer_times", schedule.transfer_times())
      .add("timed", contest.has_value());
  if (contest) {
    report.add("seconds", contest->seconds)
        .add("mpi_seconds", contest->mpi_seconds)
        .add("speedup", contest->mpi_seconds / contest->seconds)
        .add("residual", contest->error);
  }
  if (options.flag("show-schedule")) report.add("batches", describe_batches(schedule));
  report.print(world, options);
  return status;
}

}  // namespace

Subcommand allreduce_subcommand() {
  return {"allreduce",
          "Show the schedule of a sum over the ranks, and time it against MPI_Allreduce",
          {{"bytes", "SIZE", "16777216", "The length of the array of doubles"},
           input_file("topology", "The wiring, as a Teuchos list (default: discovered)"),
           option_for(sum_setting),
           {"show-schedule", "", "", "List the moves of each step"}},
          run_allreduce};
}

}  // namespace lytikos::drivers
