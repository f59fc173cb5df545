#include "comm/internal/cores.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include <dlfcn.h>

#include <lytikos/comm/share_cores.hpp>
#include <lytikos/core/compat/spaces.hpp>

#include "comm/src/hardware.hpp"
#include "comm/src/launcher.hpp"
#include "core/internal/control_group.hpp"

namespace lytikos {
namespace {

/// Calls a function of whichever loaded library has it, and gives zero if none does. A Serial build
/// meets OpenMP only through its BLAS, and which BLAS that is, is settled when the program loads.
template <class Result, class... Arguments>
Result call_if_loaded(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
  return function == nullptr ? Result() : function(arguments...);
}

/// The hardware threads that this process may use. With OMP_PROC_BIND set, OpenMP has narrowed the
/// mask to its first place already.
std::vector<int> allowed_processors() {
  std::vector<int> processors = processors_of_this_thread();
  for (int place = 0; place < call_if_loaded<int>("omp_get_num_places"); ++place) {
    const std::size_t known = processors.size();
    processors.resize(known + call_if_loaded<int>("omp_get_place_num_procs", place));
    call_if_loaded<void>("omp_get_place_proc_ids", place, processors.data() + known);
  }
  return processors;
}

}  // namespace

std::string allowed_cores() { return cores_among(allowed_processors()).list(); }

double share_of_cores(const Communicator& world) {
  std::string own;
  world.collectively([&] { own = allowed_cores(); });
  const Communicator node = world.node();
  std::map<int, int> ranks_on_core;
  for (const std::string& list : node.all_gather(own)) {
    for (const int core : ProcessorSet(list).members()) ++ranks_on_core[core];
  }
  double share = 0;
  for (const int core : ProcessorSet(own).members()) share += 1.0 / ranks_on_core[core];
  // The ranks of the node that are not in `world` need their share too.
  const int ranks = place_on_node(world).ranks;
  if (ranks > node.size()) {
    const auto of_job = static_cast<double>(cores_among(processors_of_job()).members().size());
    share = std::min(share, of_job / ranks);
  }
  // A container may see all cores and be given the time of a few. Unseen ranks may be in it too.
  const CpuQuota quota = cpu_quota();
  const std::vector<std::string> groups = node.all_gather(quota.folder);
  const auto sharing = std::count(groups.begin(), groups.end(), quota.folder);
  return std::min(share,
                  quota.cores / static_cast<double>(sharing + std::max(0, ranks - node.size())));
}

void limit_threads(double cores) {
  const auto variable = [](const char* name) {
    const char* text = std::getenv(name);
    return text == nullptr ? 0 : std::max(1, std::atoi(text));
  };
  const bool serial = std::string(HostExecution::name()) == "Serial";
  const int chosen = variable("OMP_NUM_THREADS"), for_openblas = variable("OPENBLAS_NUM_THREADS");
  const int threads = chosen > 0 ? chosen
                      : serial   ? 1
                                 : std::max(1, static_cast<int>(cores + 1e-6));
  // Left to itself, MKL takes one thread under mpirun, and every core without it.
  if (variable("MKL_NUM_THREADS") == 0) call_if_loaded<void>("MKL_Set_Num_Threads", threads);
  if (chosen > 0) return;
  call_if_loaded<void>("openblas_set_num_threads", for_openblas > 0 ? for_openblas : threads);
  if (!serial || for_openblas == 0) call_if_loaded<void>("omp_set_num_threads", threads);
}

void share_cores(MPI_Comm comm) { limit_threads(share_of_cores(Communicator(comm))); }

int threads_in_use() {
  return std::max({HostExecution().concurrency(), call_if_loaded<int>("openblas_get_num_threads"),
                   call_if_loaded<int>("MKL_Get_Max_Threads")});
}

}  // namespace lytikos
