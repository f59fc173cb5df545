#pragma once

#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// A search for the largest key among ranks that brings its payload along, so that finding a pivot
/// and sharing its row take one exchange.
class PivotSearch {
 public:
  /// The largest key wins; among equals the lowest position, and then the lowest rank.
  struct Candidate {
    double key;
    Index position;
    Index rank;
  };

  PivotSearch(Communicator comm, Index payload_bytes);
  ~PivotSearch();
  PivotSearch(const PivotSearch&) = delete;
  PivotSearch& operator=(const PivotSearch&) = delete;

  /// Replaces `payload` by the winner's. No key may be NaN.
  Candidate largest(double key, Index position, void* payload);

 private:
  Communicator comm_;
  std::vector<char> record_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op op_ = MPI_OP_NULL;
};

}  // namespace lytikos
