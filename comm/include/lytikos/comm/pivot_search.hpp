#pragma once

#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// Finds the largest key among all ranks and delivers the payload that goes with it. Finding a
/// pivot and sharing its row therefore take a single reduction.
class PivotSearch {
 public:
  /// One rank's entry in a search. The largest key wins. A tie goes to the lowest position, and
  /// then to the lowest rank.
  struct Candidate {
    double key;
    Index position;
    Index rank;
  };

  /// Prepares searches among the ranks of `comm`. `payload_bytes` is the size of each payload, and
  /// must be the same on all ranks. Destroy the object before MPI is finalized.
  PivotSearch(Communicator comm, Index payload_bytes);
  ~PivotSearch();
  PivotSearch(const PivotSearch&) = delete;
  PivotSearch& operator=(const PivotSearch&) = delete;

  /// Returns the winning candidate on every rank, and overwrites `payload`, in host memory, with
  /// the winner's. No rank's `key` may be NaN. The call is collective.
  Candidate largest(double key, Index position, void* payload);

 private:
  Communicator comm_;
  std::vector<char> record_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op op_ = MPI_OP_NULL;
};

}  // namespace lytikos
