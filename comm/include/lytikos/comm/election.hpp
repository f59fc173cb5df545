#pragma once

#include <lytikos/comm/pivot_search.hpp>

namespace lytikos {

/// PivotSearch under another name, which programs may go on using.
class Election : public PivotSearch {
 public:
  using Ballot = Candidate;
  using PivotSearch::PivotSearch;

  Ballot vote(double key, Index position, void* payload) { return largest(key, position, payload); }
};

}  // namespace lytikos
