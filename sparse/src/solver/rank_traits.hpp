#pragma once

#include <lytikos/comm/machine_file.hpp>
#include <lytikos/comm/memory_check.hpp>
#include <lytikos/sparse/strategy.hpp>

namespace lytikos {

/// Tells a task what its ranks are, and returns `choice` with their memory. A factor needs
/// ranks of one kind, so where they differ it gets none. Collective.
template <class Exec>
StrategyChoice settle_ranks(const Exec& exec, const Communicator& comm, StrategyChoice choice,
                            WaveTask& task) {
  comm.require_same("the method, the preconditioner and their options",
                    choice.method ? static_cast<int>(*choice.method) : -1,
                    choice.preconditioner ? static_cast<int>(*choice.preconditioner) : -1,
                    choice.mixed ? static_cast<int>(*choice.mixed) : -1, choice.block.value_or(-1),
                    choice.memory.value_or(-1), choice.compression.value_or(-1), task.shots);
  task.ranks = comm.size();
  task.device = comm.any(is_device<Exec>);
  task.threads = comm.min(is_device<Exec> ? 1 : exec.concurrency());
  if (const MachineFile& file = *comm.options().machine; file.cluster && file.suits(task.device)) {
    task.machine = machine_of(comm, task.device);
    task.multigrid_efficiency = file.multigrid_efficiency;
  }
  if (task.device && comm.any(!is_device<Exec>)) {
    require(choice.method != Method::direct && choice.preconditioner != Preconditioning::two_grid,
            "a factor cannot mix ranks on GPUs and on CPUs");
    choice.memory = 0;
  }
  // The rest is for the model, the fields on their way out, MPI and the BLAS.
  constexpr double usable = 0.9;
  if (!choice.memory) choice.memory = usable * free_memory_per_rank(comm, task.device);
  return choice;
}

}  // namespace lytikos
