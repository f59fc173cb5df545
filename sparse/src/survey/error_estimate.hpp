// The error of the shot that a ShotSolver has just solved for alone, by one more solve whose source
// is the shot's Defect. All calls are collective.
#pragma once

#include <lytikos/sparse/shots.hpp>

#include "sparse/src/survey/far_field.hpp"
#include "sparse/src/waves/defect.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class ErrorEstimate {
 public:
  ErrorEstimate(const Exec& exec, ShotSolver<Scalar, Exec>& solver, const Pilot& pilot,
                const KrylovOptions& options);

  /// Returns the relative error of what the pilot asks for, or NaN if the solve for it fails.
  double of_all() { return relative_error(Part::all); }
  /// Returns the part of that which arises in the layer.
  double of_layer() { return relative_error(Part::layer); }
  /// Returns the size of the pilot's data over that of its field.
  double shadow() const {
    return receivers_.empty() || size_of_field_ == 0 ? 1 : size_of_data_ / size_of_field_;
  }

 private:
  enum class Part { all, layer };

  std::vector<HostComplex> sample(const Scalar* x, const Incident* incident) const;
  Defect find_defect() const;
  /// Returns the error on the unknowns, or nothing if its solve fails.
  std::optional<Array<Scalar, Exec>> solve_for_error(Defect& defect, Part part);
  double relative_error(Part part);

  const Exec& exec_;
  ShotSolver<Scalar, Exec>& solver_;
  const HelmholtzOperator<Scalar, Exec>& H_;
  const Pilot& pilot_;
  KrylovOptions options_;
  FarField far_;
  /// Those of the pilot's that are far from its sources. For one outside the model, the nearest
  /// point within stands in: the waves that it records leave the model there.
  std::vector<Point> receivers_;
  /// The solution at those receivers.
  std::vector<HostComplex> data_;
  /// The root mean squares of the data and the field that the caller gets.
  double size_of_data_ = 0, size_of_field_ = 0;
};

}  // namespace lytikos
