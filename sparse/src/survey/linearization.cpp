#include "sparse/src/survey/linearization.hpp"

#include "sparse/src/waves/contrast_source.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct AddIntensity {
  const Scalar *x, *incident;
  double* sums;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    sums[n] += squared_modulus(scalar_cast<FastComplex>(incident ? x[n] + incident[n] : x[n]));
  }
};

}  // namespace

template <class Scalar, class Exec>
Linearization<Scalar, Exec>::Linearization(const Exec& exec, ShotSolver<Scalar, Exec>& solver)
    : solver_(solver),
      sensitivity_(
          solver.matrix().cells()
              ? cell_sensitivity(solver.matrix(), solver.detector_->probe(), solver.receivers_)
              : node_sensitivity(exec, solver.matrix(), solver.detector_->probe())) {}

template <class Scalar, class Exec>
Scalar* Linearization<Scalar, Exec>::column(const Array<Scalar, Exec>& storage, Index shot) const {
  return storage.data() + shot * solver_.matrix().local_size();
}

template <class Scalar, class Exec>
void Linearization<Scalar, Exec>::reserve() {
  const auto count = static_cast<Index>(solver_.shots_.size());
  const Index size = solver_.matrix().local_size();
  solver_.matrix().comm().collectively([&] {
    if (static_cast<Index>(fields_.size()) >= count * size) return;
    sources_ = fields_ = {};
    sources_ = allocate<Scalar, Exec>("lytikos::vector", size, count);
    fields_ = allocate<Scalar, Exec>("lytikos::vector", size, count);
  });
}

template <class Scalar, class Exec>
ShotVectors<Scalar> Linearization<Scalar, Exec>::vectors_of(Index shot,
                                                            const Receivers& receivers) const {
  const Shot& solved = solver_.shots_[shot];
  return {solver_.over_densities(solved.sources),
          solver_.incidents_[shot].get(),
          receivers[shot],
          column(solver_.x_, shot),
          column(solver_.b_, shot),
          column(sources_, shot),
          column(fields_, shot)};
}

template <class Scalar, class Exec>
Channels Linearization<Scalar, Exec>::channels_of(Index shot, const Receivers& receivers) const {
  const Shot& solved = solver_.shots_[shot];
  return {receivers[shot], solved.far_field, solver_.background_of(solved)};
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> Linearization<Scalar, Exec>::solve(const Exec& exec,
                                                                const KrylovOptions& options) {
  KrylovOptions fitting = options;
  fitting.restart = smaller(options.restart, solver_.longest_restart_);
  return solver_.solver_->solve_columns(exec, solver_.block_in(sources_), solver_.block_in(fields_),
                                        fitting);
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> Linearization<Scalar, Exec>::apply(const Exec& exec,
                                                                const Receivers& receivers,
                                                                const KrylovOptions& options,
                                                                SurveyData& data) {
  reserve();
  const auto count = static_cast<Index>(receivers.size());
  data.resize(count);
  for (Index shot = 0; shot < count; ++shot)
    data[shot] = sensitivity_->apply(exec, vectors_of(shot, receivers));
  std::vector<HelmholtzReport> reports = solve(exec, options);
  for (Index shot = 0; shot < count; ++shot) {
    const std::vector<HostComplex> scattered = solver_.detector_->sample(
        exec, solver_.matrix(), column(fields_, shot), channels_of(shot, receivers));
    data[shot].resize(scattered.size());
    for (std::size_t p = 0; p < scattered.size(); ++p) data[shot][p] += scattered[p];
  }
  return reports;
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> Linearization<Scalar, Exec>::add_transpose(
    const Exec& exec, const Receivers& receivers, const SurveyData& weights,
    const KrylovOptions& options) {
  reserve();
  const auto count = static_cast<Index>(receivers.size());
  for (Index shot = 0; shot < count; ++shot)
    solver_.detector_->spread(exec, solver_.matrix(), weights[shot], channels_of(shot, receivers),
                              column(sources_, shot));
  std::vector<HelmholtzReport> reports = solve(exec, options);
  for (Index shot = 0; shot < count; ++shot)
    sensitivity_->add_transpose(exec, vectors_of(shot, receivers), weights[shot]);
  exec.fence();
  return reports;
}

template <class Scalar, class Exec>
void Linearization<Scalar, Exec>::add_intensities(const Exec& exec) {
  const HelmholtzOperator<Scalar, Exec>& H = solver_.matrix();
  reserve();
  H.comm().collectively([&] {
    if (intensity_.size() > 0) return;
    const std::vector<double> zeros(H.local_size());
    intensity_ = copy_to("lytikos::illumination", exec, zeros.data(), zeros.size());
  });
  for (std::size_t shot = 0; shot < solver_.shots_.size(); ++shot) {
    const Incident* const incident = solver_.incidents_[shot].get();
    if (incident) fill_with_incident(exec, H, *incident, sources_.data());
    for_each_entry("lytikos::illumination", exec, H.local_size(), 1,
                   AddIntensity<Scalar>{column(solver_.x_, shot),
                                        incident ? sources_.data() : nullptr, intensity_.data()});
    exec.fence();
  }
}

/// Each node takes the value of the unknown at or before it, which its rank has.
template <class Scalar, class Exec>
std::vector<double> Linearization<Scalar, Exec>::intensity(const Exec& exec) const {
  const HelmholtzOperator<Scalar, Exec>& H = solver_.matrix();
  const Medium& model = solver_.nodes_;
  std::vector<double> on_nodes;
  H.comm().collectively([&] {
    std::vector<double> on_grid(intensity_.size());
    download(exec, on_grid.data(), intensity_.data(), on_grid.size());
    const auto nearest = [&](int axis, Index node) {
      const Range own = axis == 0 ? H.slabs().planes() : Range{0, H.slabs().grid()[axis]};
      const double place =
          H.scheme().layout(axis).place_of(model.origin[axis] + node * model.spacing[axis]);
      return std::clamp<Index>(std::llround(std::floor(place + 0.25)), own.begin, own.end - 1) -
             own.begin;
    };
    for (Index i = solver_.planes_.begin; i < solver_.planes_.end; ++i) {
      for (Index j = 0; j < model.nodes[1]; ++j) {
        const Index row = nearest(0, i) * H.slabs().grid()[1] + nearest(1, j);
        for (Index k = 0; k < model.nodes[2]; ++k)
          on_nodes.push_back(on_grid[row * H.slabs().grid()[2] + nearest(2, k)]);
      }
    }
  });
  return on_nodes;
}

#define INSTANTIATE(Scalar, Exec) template class Linearization<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
