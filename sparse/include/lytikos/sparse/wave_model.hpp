#pragma once

#include <map>
#include <optional>

#include <lytikos/sparse/material.hpp>
#include <lytikos/sparse/models.hpp>

namespace lytikos {

/// The relative error of a field that is accepted by default.
constexpr double usual_accuracy = 0.05;

struct Gridding {
  /// The points per shortest wavelength. By default the model's own nodes serve, unless their
  /// spacings are so unequal that 27 points do far better on as many evenly spaced nodes.
  std::optional<double> points_per_wavelength = {};
  /// The absorbing layer's width in cells. The default is `usual_layer()`.
  std::optional<Index> layer = {};
  /// The relative error above which a solver refines the grid or thickens the layer. It only warns
  /// if the settings above, or a stencil of 7 points, fix those. Empty skips the error's estimate.
  std::optional<double> accuracy = usual_accuracy;
};

/// Tells how far the grid of a frequency has been improved to meet the accuracy.
struct Refinement {
  /// The factor on the number of cells along each axis of the model.
  int cells = 1;
  /// The factor on the number of cells in the layer.
  int layer = 1;
  /// Whether finer grids have failed to lower the error, so that no more are tried.
  bool has_stalled = false;
};

/// Holds a model on its own nodes, and chooses the grid for each frequency. A rank holds only the
/// planes that it last needed. Calls that are not `const` are collective.
class WaveModel {
 public:
  /// Returns the material on `planes` of the model. Each rank calls the loader independently.
  using Loader = std::function<Material(Range planes)>;

  /// Reads every node once through `load`, and ignores the speeds and the layer of `shape`. Throws
  /// `InvalidArgument` for an invalid shape, gridding or value. The call is collective.
  WaveModel(const Communicator& comm, Medium shape, Loader load, const Gridding& gridding = {});
  /// Wraps a built-in `problem`, and keeps its grid and layer at every frequency. `accuracy` is
  /// that of `Gridding`.
  WaveModel(const Communicator& comm, const ModelProblem& problem,
            std::optional<double> accuracy = usual_accuracy);

  const Communicator& comm() const { return comm_; }
  /// Returns the model's own nodes, with speeds only on the planes that were last requested.
  const Medium& shape() const { return own_; }
  const VelocityStatistics& speeds() const { return speeds_; }
  /// Returns the speed at node (0, 0, 0). `frequency` is as for `filled_with`.
  std::complex<double> first_speed(double frequency = 0) const {
    return law_ ? law_->speed(first_speed_, first_absorption_, frequency) : first_speed_;
  }
  /// Returns whether the speeds depend on the frequency, through an `AbsorptionLaw`.
  bool has_absorption_law() const { return law_.has_value(); }
  bool is_built_in() const { return !load_; }
  /// Returns whether the model's values are refractive indices rather than speeds.
  bool holds_indices() const { return holds_indices_; }
  const Gridding& gridding() const { return gridding_; }
  /// Returns the memory that one loaded node takes.
  double bytes_per_node() const { return bytes_per_node_; }

  /// Returns this rank's planes when the model is divided evenly, as for a pass over all nodes.
  Range even_share() const;
  /// Returns `shape()` after loading the speeds of `planes`. `frequency` is as for `filled_with`.
  const Medium& on_planes(Range planes, double frequency = 0);

  /// Returns the grid for `frequency`, with its absorbing layer but without speeds.
  Medium grid_at(double frequency) const;
  bool is_regridded_at(double frequency) const;
  /// Returns the grid with this rank's speeds. `slabs` must divide `grid_at(frequency).grid()`.
  Medium medium_at(double frequency, const Slabs& slabs);
  /// Returns the model's own planes that `medium_at` reads on this rank.
  Range planes_read(double frequency, const Slabs& slabs) const;
  /// Returns the model's own planes on which this rank gives the field. Each plane has one owner.
  Range planes_owned(double frequency, const Slabs& slabs) const;

  /// Return whether the settings leave a solver free to refine the grid, and to thicken the layer.
  bool may_refine() const;
  bool may_thicken() const;
  Refinement refinement_at(double frequency) const;
  /// Changes what `grid_at(frequency)` returns from now on. It does not communicate.
  void refine(double frequency, const Refinement& to) { refinements_[frequency] = to; }

  /// Returns the model's `lateral_contrast()`.
  double contrast();

  /// Returns the real parts of the speeds or indices, without Q, on `even_share()` in C order.
  std::vector<double> values();
  /// Returns their imaginary parts likewise.
  std::vector<double> imaginary_parts();
  /// Replaces the `values()`, and the `imaginary_parts()` if those are given. It keeps all else.
  void set_values(std::vector<double> values, std::optional<std::vector<double>> imaginary = {});
  /// Fixes the grids, layers and stencils to those for `speeds`, whatever the values become. An
  /// empty argument lets them follow the model's own speeds again.
  void hold_grids(const std::optional<VelocityStatistics>& speeds);
  bool holds_grids() const { return held_.has_value(); }
  /// Returns a count that starts at 0 and rises with each call of `set_values` or `hold_grids`.
  Index revision() const { return revision_; }
  /// Returns the model on `group`, a subset of its ranks. Every rank calls this with its own group.
  WaveModel on_group(const Communicator& group) const;

  using Derivatives = std::vector<std::complex<double>>;
  /// Maps a small `change` of `values()` to that of the speeds of `medium_at` on its planes read.
  Derivatives speed_change(double frequency, const Slabs& slabs, const std::vector<double>& change);
  /// Applies the transpose of `speed_change`. If a quantity changes by Re Σ h δc with the grid's
  /// speeds, it changes by Re Σ g δv with the complex values. `by_speeds` is h, and g is returned.
  Derivatives derivatives_by_values(double frequency, const Slabs& slabs,
                                    const Derivatives& by_speeds);

  /// Returns the worst phase error across the model, in radians, on the grid for `frequency`.
  double phase_error(double frequency) const;
  /// Returns the fewest whole points per wavelength, from 5 to 1000, with which the 27-point
  /// stencil stays within `phase_error` radians. Throws `InvalidArgument` unless that is positive.
  double points_for(double phase_error, double frequency) const;

 private:
  /// Finds speeds() and first_speed().
  void survey_nodes();
  std::optional<double> spacing_at(double frequency) const;
  /// Whether interfaces that cut nodes are sharpened, where the model's own nodes serve.
  bool is_sharpened() const { return load_ && own_.has_cells(); }
  const VelocityStatistics& grid_speeds() const { return held_ ? *held_ : speeds_; }
  Material material_on(Range planes) const;
  /// Of the speeds by the values, on even_share().
  Derivatives speed_derivatives(double frequency) const;

  Communicator comm_;
  Medium own_;
  Loader load_;
  Gridding gridding_;
  VelocityStatistics speeds_{};
  std::complex<double> first_speed_;
  double first_absorption_ = 0;
  std::optional<AbsorptionLaw> law_;
  bool holds_indices_ = false;
  double bytes_per_node_ = 0;
  std::optional<Range> loaded_;
  double loaded_frequency_ = 0;
  /// Of a ModelProblem.
  decltype(Medium::speed) formula_;
  std::shared_ptr<const std::vector<double>> values_, imaginary_;
  std::optional<VelocityStatistics> held_;
  std::map<double, Refinement> refinements_;
  Index revision_ = 0;
};

}  // namespace lytikos
