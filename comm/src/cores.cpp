#include "comm/src/cores.hpp"

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>
#include <vector>

#include <dlfcn.h>
#include <sched.h>

#include <lytikos/comm/share_cores.hpp>
#include <lytikos/core/compat/spaces.hpp>

#include "comm/src/launcher.hpp"
#include "core/src/control_group.hpp"

namespace lytikos {
namespace {

using CoreSet = std::bitset<CPU_SETSIZE>;

/// Calls a function of whichever loaded library has it, and gives zero if none does. A Serial build
/// meets OpenMP only through its BLAS, and which BLAS that is, is settled when the program loads.
template <class Result, class... Arguments>
Result call_if_loaded(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
  return function == nullptr ? Result() : function(arguments...);
}

std::vector<int> processors_of_this_thread() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> processors;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &mask)) processors.push_back(processor);
  }
  return processors;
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

/// A core goes by its first hardware thread: a second one adds nothing to GEMM or to bandwidth.
int core_of(int processor) {
  std::ifstream siblings("/sys/devices/system/cpu/cpu" + std::to_string(processor) +
                         "/topology/thread_siblings_list");
  int first = 0;
  return siblings >> first ? first : processor;
}

CoreSet cores_among(const std::vector<int>& processors) {
  CoreSet cores;
  for (const int processor : processors) cores.set(core_of(processor) % CPU_SETSIZE);
  return cores;
}

/// The cores that a batch system or a container gives the whole job on this node. A thread that
/// asks for all cores gets these.
double cores_of_job() {
  std::vector<int> processors;
  std::thread([&] {
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    processors = processors_of_this_thread();
  }).join();
  return static_cast<double>(cores_among(processors).count());
}

}  // namespace

std::string allowed_cores() {
  const CoreSet own = cores_among(allowed_processors());
  std::string list;
  for (std::size_t first = 0; first < own.size(); ++first) {
    if (!own[first]) continue;
    std::size_t last = first;
    while (last + 1 < own.size() && own[last + 1]) ++last;
    list += (list.empty() ? "" : ",") + std::to_string(first);
    if (last > first) list += "-" + std::to_string(last);
    first = last;
  }
  return list;
}

double share_of_cores(const Communicator& world) {
  const CoreSet own = cores_among(allowed_processors());
  const Communicator node = world.node();
  const std::vector<CoreSet> all = node.all_gather(own);
  double share = 0;
  for (std::size_t core = 0; core < own.size(); ++core) {
    if (!own[core]) continue;
    share += 1.0 / std::count_if(all.begin(), all.end(),
                                 [&](const CoreSet& cores) { return cores[core]; });
  }
  // The ranks of the node that are not in `world` need their share too.
  const int ranks = place_on_node(world).ranks;
  if (ranks > static_cast<int>(all.size())) share = std::min(share, cores_of_job() / ranks);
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
