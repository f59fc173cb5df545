// With cells the speeds are in each cell's weight and mass, and in the footprints of the sources
// and receivers. An incident field u₀ has the source (A₀ − A) u₀, so there δb − δA x = −δA (x +
// u₀).
#include "sparse/src/grid/cell_forms.hpp"
#include "sparse/src/waves/contrast_source.hpp"
#include "sparse/src/waves/sensitivity.hpp"

namespace lytikos {
namespace {

using PointDerivatives = std::vector<std::vector<FootprintDerivative>>;

/// The change of a point's value, from the derivatives that Probe::sample_by_weights gives for it.
FastComplex change_of_value(const FootprintDerivative& derivative, const FastComplex* by_weights) {
  FastComplex sum = 0;
  for (int n = 0; n < most_taps; ++n)
    sum += derivative.weights[n] * by_weights[derivative.axis * most_taps + n];
  return sum;
}

template <class Scalar, class Exec>
class CellSensitivity final : public Sensitivity<Scalar, Exec> {
  using Vector = Array<Scalar, Exec>;

 public:
  CellSensitivity(const HelmholtzOperator<Scalar, Exec>& H, const Probe<Scalar, Exec>& receivers,
                  const std::vector<Point>& points)
      : H_(H),
        planes_(H.medium().planes_read(H.slabs())),
        receivers_(receivers),
        of_receivers_(derivatives_at(points)) {}

  void set_change(const Exec& exec, const WaveModel::Derivatives& change) override {
    H_.comm().collectively([&] {
      on_model_ = change;
      change_.emplace(exec, H_.slabs(), H_.scheme().axes(), H_.scheme().weights(),
                      H_.stencil()->transport);
    });
    change_->assemble(exec, rows_of_derivatives([&](const Extents& node) {
                        return FastComplex(-change[place_of(node)]);
                      }));
  }

  std::vector<HostComplex> apply(const Exec& exec, const ShotVectors<Scalar>& shot) override {
    std::vector<HostComplex> data(shot.receivers.size());
    for_each_receiver_term(exec, shot, [&](std::size_t p, Index place, FastComplex term) {
      data[p] += to_host(term) * on_model_[place];
    });
    H_.comm().sum(reinterpret_cast<double*>(data.data()), 2 * data.size());
    add_incident(exec, shot);
    change_->apply(exec, *change_, shot.x, shot.second_b, 1);
    if (shot.incident) return data;
    spread_changed_sources(exec, shot.sources, shot.b);
    add(exec, shot.b, shot.second_b);
    return data;
  }

  void add_transpose(const Exec& exec, const ShotVectors<Scalar>& shot,
                     const std::vector<HostComplex>& w) override {
    if (!std::exchange(has_sums_, true)) begin_sums(exec);
    for_each_receiver_term(exec, shot, [&](std::size_t p, Index place, FastComplex term) {
      on_model_[place] += w[p] * to_host(term);
    });
    if (!shot.incident) {
      const std::vector<Point> points = positions_of(shot.sources);
      const std::vector<HostComplex> strengths = strengths_of(shot.sources, H_.scheme());
      const Probe<Scalar, Exec> probe(exec, H_, points);
      for_each_term(exec, probe, derivatives_at(points), probe.all(), shot.second_x, nullptr,
                    [&](std::size_t p, Index place, FastComplex term) {
                      on_model_[place] += strengths[p] * to_host(term);
                    });
    }
    add_incident(exec, shot);
    add_cell_forms(exec, *H_.cells(), shot.second_x, shot.x, derivatives_.data(), sums_.data());
  }

  WaveModel::Derivatives sum(const Exec& exec) const override {
    WaveModel::Derivatives sums = sum_over_sites(exec, H_, H_.cells()->cells, sums_.data());
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += on_model_[at];
    return sums;
  }

 private:
  Index place_of(const Extents& node) const { return place_among(H_.medium(), planes_, node); }

  PointDerivatives derivatives_at(const std::vector<Point>& points) const {
    PointDerivatives derivatives;
    H_.comm().collectively([&] {
      Footprints footprints(H_.medium(), H_.scheme(), H_.slabs().planes());
      for (const Point& point : points) derivatives.push_back(footprints.derivatives_at(point));
    });
    return derivatives;
  }

  /// Gives each cell the derivatives of its terms, times factor(node).
  template <class Factor>
  auto rows_of_derivatives(const Factor& factor) const {
    return [material = CellMaterial(H_.medium(), H_.scheme()), factor,
            length = H_.cells()->cells.grid[2]](Index i, Index j, CellTerms<Scalar>* row) {
      Cell cell;
      for (Index k = 0; k < length; ++k) {
        const Extents node = material.node_of(i, j, k);
        if (k == 0 || node != material.node_of(i, j, k - 1)) {
          cell = material.derivative(material.speed(node), material.density(node));
          cell = {factor(node) * cell.weight, factor(node) * cell.mass};
        }
        row[k] = material.template in_matrix<Scalar>(cell, i, j, k);
      }
    };
  }

  void begin_sums(const Exec& exec) {
    const GridPart& cells = H_.cells()->cells;
    H_.comm().collectively([&] {
      on_model_.resize(planes_.size() * H_.medium().nodes[1] * H_.medium().nodes[2]);
      derivatives_ = allocate<CellTerms<Scalar>, Exec>("lytikos::cell_derivatives", cells.size());
      sums_ = allocate<Scalar, Exec>("lytikos::gradient", cells.size());
    });
    Vectors<Scalar, Exec>::clear(exec, sums_);
    stage_rows<CellTerms<Scalar>, Exec>(
        H_.comm(), cells, rows_of_derivatives([](const Extents&) { return 1.0; }),
        [&](Range entries, const CellTerms<Scalar>* terms) {
          upload(exec, derivatives_.data() + entries.begin, terms, entries.size());
        });
  }

  /// Calls visit(p, place, term) with this rank's terms of the derivative of the field x at point
  /// some[p], by the speed at that place.
  template <class Visit>
  void for_each_term(const Exec& exec, const Probe<Scalar, Exec>& probe,
                     const PointDerivatives& derivatives, const std::vector<Index>& some,
                     const Scalar* x, const IncidentOnGrid* incident, const Visit& visit) const {
    H_.comm().collectively([&] {
      const std::vector<FastComplex> by_weights = probe.sample_by_weights(exec, x, some, incident);
      for (std::size_t p = 0; p < some.size(); ++p) {
        for (const FootprintDerivative& derivative : derivatives[some[p]]) {
          visit(p, place_of(derivative.node),
                change_of_value(derivative, &by_weights[p * 3 * most_taps]));
        }
      }
    });
  }

  template <class Visit>
  void for_each_receiver_term(const Exec& exec, const ShotVectors<Scalar>& shot,
                              const Visit& visit) const {
    for_each_term(exec, receivers_, of_receivers_, shot.receivers, shot.x,
                  IncidentOnGrid::at_taps(shot.incident, H_.scheme()).get(), visit);
  }

  /// Sets b to δb. A source has a term for each axis, with the changed weights along that axis.
  void spread_changed_sources(const Exec& exec, const std::vector<PointSource>& sources,
                              Scalar* b) const {
    const std::vector<HostComplex> strengths = strengths_of(sources, H_.scheme());
    std::vector<Footprint> terms;
    std::vector<HostComplex> values;
    H_.comm().collectively([&] {
      Footprints footprints(H_.medium(), H_.scheme(), H_.slabs().planes());
      for (std::size_t s = 0; s < sources.size(); ++s) {
        terms.insert(terms.end(), 3, footprints.at(sources[s].position));
        values.insert(values.end(), 3, strengths[s]);
        Footprint* const own = &terms[3 * s];
        for (int axis = 0; axis < 3; ++axis) std::fill_n(own[axis].weights[axis], most_taps, 0);
        for (const auto& [axis, node, weights] : footprints.derivatives_at(sources[s].position)) {
          for (int n = 0; n < most_taps; ++n)
            own[axis].weights[axis][n] += weights[n] * FastComplex(on_model_[place_of(node)]);
        }
      }
    });
    const Probe<Scalar, Exec> probe(exec, H_, std::move(terms));
    probe.spread(exec, values, probe.all(), b);
  }

  /// Turns x into the total field. The shot's b is not needed, so the incident field takes its
  /// place.
  void add_incident(const Exec& exec, const ShotVectors<Scalar>& shot) const {
    if (!shot.incident) return;
    fill_with_incident(exec, H_, *shot.incident, shot.b);
    add(exec, shot.b, shot.x);
  }

  void add(const Exec& exec, Scalar* term, Scalar* sum) const {
    const Vector to(sum, H_.local_size());
    Vectors<Scalar, Exec>::combine(exec, to, {{1.0, to}, {1.0, Vector(term, H_.local_size())}});
  }

  const HelmholtzOperator<Scalar, Exec>& H_;
  Range planes_;
  const Probe<Scalar, Exec>& receivers_;
  PointDerivatives of_receivers_;
  /// δc, or the footprints' part of the sum.
  WaveModel::Derivatives on_model_;
  /// −δA.
  std::optional<CellStencil<Scalar, Exec>> change_;
  bool has_sums_ = false;
  Array<CellTerms<Scalar>, Exec> derivatives_;
  Vector sums_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<Sensitivity<Scalar, Exec>> cell_sensitivity(
    const HelmholtzOperator<Scalar, Exec>& H, const Probe<Scalar, Exec>& receivers,
    const std::vector<Point>& points) {
  return std::make_unique<CellSensitivity<Scalar, Exec>>(H, receivers, points);
}

#define INSTANTIATE(S, Exec)                                       \
  template std::unique_ptr<Sensitivity<S, Exec>> cell_sensitivity( \
      const HelmholtzOperator<S, Exec>&, const Probe<S, Exec>&, const std::vector<Point>&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
