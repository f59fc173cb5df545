// From an uneven axis to a coarser one, which keeps some of its nodes and never drops two in a row.
#pragma once

#include "sparse/src/grid/axis.hpp"

namespace lytikos {

/// Entry n of a result is a weighted sum of `count` entries of a source.
struct AxisBlends {
  int count;
  std::vector<Index> nodes = {};
  std::vector<std::complex<double>> weights = {};
};

class AxisCoarsening {
 public:
  /// The new spacing is `step`. Where a matched layer has stretched the cells to about that, all
  /// nodes stay. It starts at the far end if `backwards`, so that an odd cell need not stay at one
  /// end through all levels.
  AxisCoarsening(const Axis& fine, double step, bool backwards);

  const Axis& coarse() const { return coarse_; }
  /// The coarse nodes that lie before a fine one.
  Index kept_before(Index i) const { return kept_before_[i]; }
  bool drops(Index i) const {
    return i >= 0 && i < fine_.size() && kept_before_[i + 1] == kept_before_[i];
  }

  /// Linear interpolation in the complex coordinate, for unknowns that carry √cell.
  AxisBlends prolongation() const;
  /// Its transpose.
  AxisBlends restriction() const;
  /// For coefficients: the same nodes with real weights that add up to 1.
  AxisBlends average() const;

 private:
  /// Of the coarse node that lies on fine node `from`, at fine node `to`.
  std::complex<double> share(Index from, Index to) const;
  template <class Weight>
  AxisBlends around_kept(const Weight& weight) const;

  Axis fine_, coarse_;
  std::vector<Index> kept_before_;
};

}  // namespace lytikos
