// The members of ShotSolver that go between physics and its vectors: from a shot to its right-hand
// side, and from a solution to data and fields.
#pragma once

#include <lytikos/sparse/shots.hpp>

#include "sparse/src/survey/shot_checks.hpp"
#include "sparse/src/waves/contrast_source.hpp"
#include "sparse/src/waves/detector.hpp"
#include "sparse/src/waves/field_on_grid.hpp"

namespace lytikos {

/// A source's strength goes with the model's own density, and not with an average across the sea
/// floor. Outside the model it goes with the first node's.
template <class Scalar, class Exec>
std::vector<PointSource> ShotSolver<Scalar, Exec>::over_densities(
    std::vector<PointSource> sources) const {
  std::vector<Point> points = positions_of(sources);
  for (Point& point : points) point = nodes_.contains(point) ? point : nodes_.origin;
  const std::vector<double> densities = densities_at(H_->comm(), nodes_, planes_read_, points);
  for (std::size_t s = 0; s < sources.size(); ++s) sources[s].amplitude /= densities[s];
  return sources;
}

template <class Scalar, class Exec>
HostComplex ShotSolver<Scalar, Exec>::background_of(const Shot& shot) const {
  return shot.wave ? shot.wave->background : shot.background.value_or(first_speed_);
}

/// The grid may reach beyond the model, and so have another point at which a plane wave's phase is
/// 0.
template <class Scalar, class Exec>
std::shared_ptr<const Incident> ShotSolver<Scalar, Exec>::incident_of(const Shot& shot) const {
  if (shot.wave) {
    PlaneWave wave{shot.wave->direction, shot.wave->background};
    wave.amplitude = shot.wave->at(nodes_, nodes_.origin, frequency_) /
                     wave.at(H_->medium(), nodes_.origin, frequency_);
    return Incident::of(wave);
  }
  if (!shot.removes_incident && !first_outside(nodes_, positions_of(shot.sources))) return nullptr;
  Incident incident{background_of(shot), {}, over_densities(shot.sources)};
  const double density = densities_at(H_->comm(), nodes_, planes_read_, {nodes_.origin}).front();
  for (PointSource& source : incident.sources) source.amplitude *= density;
  return std::make_shared<const Incident>(std::move(incident));
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::set_source(const Exec& exec, const Shot& shot,
                                          const Incident* incident,
                                          const Array<Scalar, Exec>& b) const {
  if (incident) return set_scattering_source(exec, *H_, *incident, b.data());
  const Probe<Scalar, Exec> probe(exec, *H_, positions_of(shot.sources));
  probe.spread(exec, strengths_of(over_densities(shot.sources), H_->scheme()), probe.all(),
               b.data());
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::review_points(const Shot& shot, const std::string& what,
                                             const std::vector<Point>& points) const {
  check_points(H_->comm(), nodes_, what, points);
  const std::optional<Point> outside = first_outside(nodes_, points);
  if (!H_->comm().any(outside.has_value())) return;
  const std::string cut = why_scatterer_is_cut(H_->comm(), nodes_, planes_, background_of(shot));
  if (!cut.empty()) refuse_outside(nodes_, what, outside.value_or(nodes_.origin), cut);
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::record(const Exec& exec,
                                                          const Detector<Scalar, Exec>& detector,
                                                          const Channels& channels,
                                                          Index shot) const {
  const Incident* const incident = incidents_[shot].get();
  std::vector<HostComplex> data =
      detector.sample(exec, *H_, solution(shot).data(), channels,
                      IncidentOnGrid::at_taps(incident, H_->scheme()).get());
  if (!incident || shots_[shot].is_scattered()) return data;
  std::vector<Point> points(channels.receivers.size());
  for (std::size_t p = 0; p < points.size(); ++p)
    points[p] = detector.points()[channels.receivers[p]];
  const std::vector<HostComplex> direct = incident->at(H_->scheme(), points);
  for (std::size_t p = 0; p < points.size(); ++p) data[p] += direct[p];
  return data;
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::at(const Exec& exec,
                                                      const std::vector<Point>& points,
                                                      Index shot) const {
  solution(shot);
  review_points(shots_[shot], "the receiver", points);
  const Detector<Scalar, Exec> detector(exec, *H_, points);
  return record(exec, detector, {detector.probe().all(), {}, background_of(shots_[shot])}, shot);
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::set_receivers(const Exec& exec, const std::vector<Point>& points) {
  check_points(H_->comm(), nodes_, "the receiver", points);
  if (review_ && !shots_.empty()) review_points(shots_.front(), "the receiver", points);
  detector_ = std::make_shared<Detector<Scalar, Exec>>(exec, *H_, points);
  receivers_ = points;
}

template <class Scalar, class Exec>
std::vector<HostComplex> ShotSolver<Scalar, Exec>::at_receivers(const Exec& exec,
                                                                const std::vector<Index>& some,
                                                                Index shot) const {
  H_->comm().collectively([&] {
    const Range known{0, static_cast<Index>(receivers_.size())};
    require(detector_ &&
                std::all_of(some.begin(), some.end(), [&](Index n) { return known.contains(n); }),
            "a receiver is not among those that set_receivers was given");
  });
  H_->comm().require_same("the number of receivers", some.size());
  solution(shot);
  return record(exec, *detector_, {some, shots_[shot].far_field, background_of(shots_[shot])},
                shot);
}

template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> ShotSolver<Scalar, Exec>::field(const Exec& exec,
                                                                 Index shot) const {
  const Array<Scalar, Exec> x = solution(shot);
  const Incident* const incident = incidents_[shot].get();
  auto values = field_on_grid(exec, *H_, x.data(), nodes_, planes_, incident);
  if (!incident || shots_[shot].is_scattered()) return values;
  const IncidentOnGrid direct(*incident, H_->scheme(), nodes_);
  Scalar* next = values.data();
  for (Index i = planes_.begin; i < planes_.end; ++i) {
    for (Index j = 0; j < nodes_.nodes[1]; ++j) {
      for (Index k = 0; k < nodes_.nodes[2]; ++k) *next++ += scalar_cast<Scalar>(direct(i, j, k));
    }
  }
  return values;
}

}  // namespace lytikos
