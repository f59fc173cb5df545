#include "sparse/src/survey/linearization.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Linearization<Scalar, Exec>::Linearization(const Exec& exec, ShotSolver<Scalar, Exec>& solver)
    : solver_(solver),
      sensitivity_(solver.matrix().cells()
                       ? cell_sensitivity(solver.matrix(), *solver.probe_, solver.receivers_)
                       : node_sensitivity(exec, solver.matrix(), *solver.probe_)) {}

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
          solver_.wave_on_grid(solved),
          receivers[shot],
          column(solver_.x_, shot),
          column(solver_.b_, shot),
          column(sources_, shot),
          column(fields_, shot)};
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
    const std::vector<HostComplex> scattered =
        solver_.probe_->sample(exec, column(fields_, shot), receivers[shot]);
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
    solver_.probe_->spread(exec, weights[shot], receivers[shot], column(sources_, shot));
  std::vector<HelmholtzReport> reports = solve(exec, options);
  for (Index shot = 0; shot < count; ++shot)
    sensitivity_->add_transpose(exec, vectors_of(shot, receivers), weights[shot]);
  exec.fence();
  return reports;
}

#define INSTANTIATE(Scalar, Exec) template class Linearization<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
