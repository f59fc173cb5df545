#pragma once

#include <optional>

#include <lytikos/sparse/material.hpp>
#include <lytikos/sparse/models.hpp>

namespace lytikos {

struct Gridding {
  /// For the shortest wave. Without them the model's own nodes serve, unless its spacings are so
  /// unequal that 27 points do far better on as many nodes, evenly spaced.
  std::optional<double> points_per_wavelength = {};
  /// In cells. Without it, the usual_layer().
  std::optional<Index> layer = {};
};

/// A model on its own nodes, and the grid on which each frequency is solved. A rank holds only the
/// planes that it last needed. Calls that are not const are collective.
class WaveModel {
 public:
  /// Gives some planes of the model. It is called on each rank by itself.
  using Loader = std::function<Material(Range planes)>;

  /// Looks at every node once. Of `shape`, the speeds and the layer do not count. Collective.
  WaveModel(const Communicator& comm, Medium shape, Loader load, const Gridding& gridding = {});
  /// It keeps the problem's grid and layer at every frequency.
  WaveModel(const Communicator& comm, const ModelProblem& problem);

  const Communicator& comm() const { return comm_; }
  /// Its own nodes. The speeds are those of the planes that were last asked for.
  const Medium& shape() const { return own_; }
  const SpeedSurvey& speeds() const { return speeds_; }
  /// At node (0, 0, 0).
  std::complex<double> first_speed() const { return first_speed_; }
  bool is_built_in() const { return !load_; }
  /// Whether its values are refractive indices, and not speeds.
  bool holds_indices() const { return holds_indices_; }
  const Gridding& gridding() const { return gridding_; }
  /// The memory that a loaded node takes.
  double bytes_per_node() const { return bytes_per_node_; }

  /// This rank's planes, for a pass over all nodes.
  Range even_share() const;
  /// shape(), with the speeds of these planes.
  const Medium& on_planes(Range planes);

  /// With its layer, but without speeds.
  Medium grid_at(double frequency) const;
  bool is_regridded_at(double frequency) const;
  /// With the speeds that this rank needs. `slabs` divide grid_at(frequency).grid().
  Medium medium_at(double frequency, const Slabs& slabs);
  /// Those of its own planes that medium_at reads.
  Range planes_read(double frequency, const Slabs& slabs) const;
  /// Those of its own planes on which this rank gives the field. Each is on one rank.
  Range planes_owned(double frequency, const Slabs& slabs) const;

  /// As lateral_contrast() gives it.
  double contrast();

  /// The real parts of its speeds or indices, as the loader gives them, on even_share() in C order.
  std::vector<double> values();
  bool has_imaginary_parts();
  /// Replaces the values(). Imaginary parts, densities and Q stay.
  void set_values(std::vector<double> values);
  /// Keeps the grids, layers and stencils of these speeds, whatever its values become. Without any,
  /// they follow its own again.
  void hold_grids(const std::optional<SpeedSurvey>& speeds);
  bool holds_grids() const { return held_.has_value(); }
  /// It starts at 0, and changes with each call of set_values or hold_grids.
  Index revision() const { return revision_; }
  /// The same model on a `group` of its ranks, all of which call it with their own.
  WaveModel on_group(const Communicator& group) const;

  using Slopes = std::vector<std::complex<double>>;
  /// For a small change of the values, that of medium_at's speeds on its planes_read().
  Slopes speed_change(double frequency, const Slabs& slabs, const std::vector<double>& change);
  /// The transpose. Where a quantity changes by Re Σ h δc with those speeds, it changes by
  /// Re Σ g δv with the complex values. This turns h into g.
  Slopes slopes_by_values(double frequency, const Slabs& slabs, const Slopes& by_speeds);

  double phase_error(double frequency) const;
  /// The field's relative error, roughly, if all of the model's range of densities lies in one
  /// jump.
  double density_error(double frequency) const;
  /// The fewest whole points per wavelength, from 5 on, with which 27 points keep within a phase
  /// error.
  double points_for(double phase_error, double frequency) const;

 private:
  /// Finds speeds() and first_speed().
  void survey_nodes();
  std::optional<double> spacing_at(double frequency) const;
  const SpeedSurvey& grid_speeds() const { return held_ ? *held_ : speeds_; }
  Material material_on(Range planes) const;
  /// Of the speeds by the values, on even_share().
  Slopes speed_slopes() const;

  Communicator comm_;
  Medium own_;
  Loader load_;
  Gridding gridding_;
  SpeedSurvey speeds_{};
  std::complex<double> first_speed_;
  bool holds_indices_ = false;
  double bytes_per_node_ = 0;
  std::optional<Range> loaded_;
  /// Of a ModelProblem.
  decltype(Medium::speed) formula_;
  std::shared_ptr<const std::vector<double>> values_;
  std::optional<SpeedSurvey> held_;
  Index revision_ = 0;
};

}  // namespace lytikos
