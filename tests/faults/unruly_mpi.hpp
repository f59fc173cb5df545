#pragma once

namespace lytikos::test {

/// While one lives, MPI_Isend and MPI_Irecv use all the freedom that the standard gives them. A
/// transfer is reported late, by a random number of polls, so that transfers end out of order.
/// Until then a receive buffer holds NaN. The buffers must be in host memory.
class UnrulyMpi {
 public:
  explicit UnrulyMpi(unsigned seed);
  ~UnrulyMpi();
  UnrulyMpi(const UnrulyMpi&) = delete;
  UnrulyMpi& operator=(const UnrulyMpi&) = delete;

  /// The transfers so far.
  int transfers() const;
  /// Those whose buffer was written to in flight, and those that are still in flight.
  int faults() const;
};

}  // namespace lytikos::test
