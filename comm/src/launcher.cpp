#include "comm/src/launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace lytikos {
namespace {

/// Slurm comes last, since its variables outlive it under another launcher.
NodePlace place_by_launcher() {
  for (const auto& [rank, ranks] :
       {std::pair{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
        {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
        {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}}) {
    const char *own = std::getenv(rank), *all = std::getenv(ranks);
    if (own != nullptr) return {std::atoi(own), all != nullptr ? std::atoi(all) : 0};
  }
  return {-1, 0};
}

}  // namespace

NodePlace place_on_node(const Communicator& comm) {
  const Communicator node = comm.node();
  const NodePlace told = place_by_launcher();
  const std::vector<int> all = node.all_gather(told.rank);
  const std::set<int> distinct(all.begin(), all.end());
  if (*distinct.begin() < 0 || distinct.size() < all.size()) return {node.rank(), node.size()};
  return {told.rank, std::max(told.ranks, *distinct.rbegin() + 1)};
}

}  // namespace lytikos
