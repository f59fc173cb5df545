#pragma once

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// A rank's place among all ranks of the job on its node.
struct NodePlace {
  int rank;
  int ranks;
};

/// `comm` may be a part of the job, as one of several BLACS grids is, and so see only some ranks of
/// a node. The launcher's variables tell of all, where they agree with what it sees. Collective.
NodePlace place_on_node(const Communicator& comm);

}  // namespace lytikos
