#pragma once

#include <lytikos/comm/machine.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

/// Lets a pipeline be interrupted. A check makes it drain, so checks are spaced by the work done.
class InterruptChecks {
 public:
  explicit InterruptChecks(const Communicator& comm) : comm_(comm) {}

  bool are_wanted() const { return comm_.options().interrupted != nullptr; }
  /// The multiplications, on all ranks, that take about a tenth of a second.
  double interval() const {
    return 0.05 * machine_of(comm_, is_device<DefaultExecution>).processor.gemm_rate * comm_.size();
  }

  /// `drain` waits for this rank's kernels and messages, which others may need before they can come
  /// to the check. Collective.
  template <class Drain>
  void after(double multiplications, const Drain& drain) {
    if (!are_wanted() || (unchecked_ += multiplications) < interval()) return;
    unchecked_ = 0;
    drain();
    comm_.check_interrupt();
  }

 private:
  Communicator comm_;
  double unchecked_ = 0;
};

}  // namespace lytikos
