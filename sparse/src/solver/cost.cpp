// A step is bound by memory, so the formulas count passes over vectors.
#include <algorithm>
#include <numeric>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/cost.hpp>
#include <lytikos/sparse/solver.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/solver/strategies.hpp"

namespace lytikos {
namespace {

struct MethodCost {
  int vectors;     ///< besides the diagonal, b, x and r
  int directions;  ///< which a device holds twice
  int passes;
  int products;  ///< each with a halo exchange and, if there is one, a multigrid cycle
  int sums;
  int launches;
};

MethodCost cost_of(const HelmholtzJob& job) {
  // The compact stencil keeps the product of each direction.
  const int products = job.compact ? 1 : 0, steps = job.restart;
  switch (job.method) {
  case Method::bicg: return {3 + 2 * products, 2, 16, 2, 2, 6};
  case Method::cocg: return {1 + products, 1, 10, 1, 2, 6};
  case Method::gmres: return {(job.multigrid ? 2 : 1) * steps + 1, 0, 6 + 2 * steps, 1, 2, 8};
  default: return {4, 0, 28, 2, 3, 14};
  }
}

/// The bytes of an entry in a preconditioner for the compact stencil, over those of one in x.
double preconditioner_precision(const HelmholtzJob& job) {
  return !job.single && (job.method == Method::bicgstab || job.method == Method::gmres) ? 0.5 : 1;
}

/// The nodes of all coarse levels for one of the finest, at most.
double coarse_share(const HelmholtzJob& job) {
  Point spacing = job.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    if (job.grid[axis] == 1) spacing[axis] = infinity;
  }
  const double limit = std::sqrt(2.0) * *std::min_element(spacing.begin(), spacing.end());
  const auto halved =
      std::count_if(spacing.begin(), spacing.end(), [&](double h) { return h < limit; });
  return halved == 0 ? 0 : 1.0 / ((1 << halved) - 1);
}

Index planes_that_fit(const HelmholtzJob& job, const Worker& worker) {
  const bool device = worker.machine.processor.asynchronous;
  const double fixed = job.stored_bytes(0, device), each = job.stored_bytes(1, device) - fixed;
  return static_cast<Index>(std::clamp<double>((worker.free_bytes - fixed) / each, 0, job.grid[0]));
}

bool fits(const HelmholtzJob& job, const std::vector<Worker>& workers) {
  double room = 0;
  for (const Worker& worker : workers) room += planes_that_fit(job, worker);
  return room >= job.grid[0];
}

/// Seconds for a step on `planes` planes of a lossy box, on each rank by itself.
template <class Scalar, class Exec>
double time_step(const Exec& exec, const Communicator& comm, const HelmholtzJob& job, Index planes,
                 double least_seconds) {
  const Communicator alone = comm.split(comm.rank(), 0);
  Medium medium{{planes, job.grid[1], job.grid[2]}, job.spacing};
  medium.planar = job.grid[1] == 1;
  medium.stencil = job.compact ? 27 : 7;
  medium.absorber = Absorber::sponge;
  for (int axis = 0; axis < 3 && job.compact; ++axis)
    medium.nodes[axis] = larger<Index>(1, medium.nodes[axis] - 1);
  medium.speed = [](Index, Index, Index) { return std::complex<double>(1, -0.01); };
  const double frequency = VelocityStatistics{1, 1, 0}.points_per_wavelength(medium, 1) / 10;
  std::function<double(Index)> run;
  double estimate = 0;
  comm.collectively([&] {
    const HelmholtzOperator<Scalar, Exec> H(exec, Slabs(alone, medium.grid()), medium, frequency);
    const StrategyChoice choice{job.method,
                                job.multigrid ? Preconditioning::multigrid : Preconditioning::none};
    const auto b = H.make_vector(exec), x = H.make_vector(exec);
    Wavefield<Scalar, Exec>(H).illuminate(exec, {{1, 0, 1}}, b);
    run = [&exec, &job, b, x, solver = HelmholtzSolver(exec, H, choice)](Index steps) mutable {
      const auto report = solver.solve(exec, b, x, {0, steps, nullptr, job.restart});
      return report.seconds / larger<Index>(1, report.iterations);
    };
    estimate = run(2);
  });
  // Ranks that share a memory bus or a core must be timed at the same time, and equally long.
  const double duration = std::max(least_seconds, 3 * comm.max(estimate));
  double seconds = 0;
  comm.collectively([&] { seconds = run(static_cast<Index>(std::min(duration / estimate, 1e3))); });
  return seconds > 0 ? seconds : estimate;
}

}  // namespace

double HelmholtzJob::stored_bytes(double planes, bool device) const {
  const MethodCost cost = cost_of(*this);
  double vectors = 4 + has_cells + cost.vectors + (device ? cost.directions : 0);
  if (multigrid) vectors += larger(cost.directions, 1);
  if (multigrid && compact) {
    // The separable preconditioner takes a little less.
    const double levels =
        4.25 + has_density * (1 + has_cells) + (5.25 + has_density) * coarse_share(*this);
    return ((vectors + preconditioner_precision(*this) * levels) * planes + 8) * plane_bytes();
  }
  if (multigrid) vectors += 1 + 4 * coarse_share(*this);
  // On a device the coarse levels have five planes of overlap at either end, in five vectors.
  const double halos = !multigrid ? 4 : device ? 8 + 50 * 2 * coarse_share(*this) : 8;
  return (vectors * planes + halos) * plane_bytes();
}

double HelmholtzJob::moved_bytes(double planes) const {
  const MethodCost cost = cost_of(*this);
  const double precision = compact ? preconditioner_precision(*this) : 1;
  const double cycle = multigrid ? precision * (15 + 30 * coarse_share(*this)) : 0;
  return (cost.passes + cost.products * (has_cells + cycle)) * planes * plane_bytes();
}

double HelmholtzJob::step_seconds(const Machine& machine, Index planes, int ranks,
                                  double efficiency) const {
  if (planes == 0) return 0;
  const MethodCost cost = cost_of(*this);
  // On four levels. A device gathers the coarse ones.
  const int launches_in_cycle = 46, exchanges_in_cycle = machine.processor.asynchronous ? 8 : 19;
  const int cycles = multigrid ? cost.products : 0;
  double work = moved_bytes(planes) / machine.processor.memory_bandwidth;
  if (multigrid) work /= efficiency;
  // In 2D one rank has all of the separable preconditioner's products.
  if (separable) work *= separable_cycles(grid) * (grid[1] == 1 ? ranks : 1);
  const double launches =
      (cost.launches + cycles * launches_in_cycle) * machine.processor.launch_latency;
  if (ranks == 1) return work + launches;
  // A cycle exchanges four planes' worth. A device hides a halo behind the pass that goes with it,
  // about two fifths of the work; a host copies its messages itself.
  const double halos = (cost.products + 4 * cycles) * machine.message_seconds(plane_bytes()) +
                       cycles * exchanges_in_cycle * machine.message_seconds(0);
  const double hidden = machine.processor.asynchronous ? std::min(halos, 0.4 * work) : 0;
  return work + launches + halos - hidden + cost.sums * machine.reduction_seconds(ranks, 40);
}

Index HelmholtzJob::typical_iterations() const {
  if (separable) return std::llround(2 + 15 * contrast * wavelengths);
  if (wavelengths > 0) {
    return std::llround(multigrid ? 10 + 5 * wavelengths
                                  : (grid[0] + grid[1] + grid[2]) * (10 + wavelengths));
  }
  // In proportion to the longest side, as measured on cubes of 64 and 96 nodes.
  const bool stabilized = method == Method::bicgstab;
  const double per_node = multigrid ? (stabilized ? 0.35 : 0.73) : 7.5;
  return std::llround(per_node * *std::max_element(grid.begin(), grid.end()));
}

template <class Exec>
double measure_bandwidth(const Exec& exec, const Communicator& comm, const HelmholtzJob& job,
                         Index planes, double least_seconds) {
  const double seconds =
      job.single ? time_step<Kokkos::complex<float>>(exec, comm, job, planes, least_seconds)
                 : time_step<Kokkos::complex<double>>(exec, comm, job, planes, least_seconds);
  Machine machine = typical_machine(comm, is_device<Exec>);
  machine.processor.memory_bandwidth = infinity;
  const double overhead = job.step_seconds(machine, planes, 1);
  return job.moved_bytes(planes) / std::max(seconds - overhead, seconds / 2);
}

std::vector<double> balance_slabs(const HelmholtzJob& job, const std::vector<Worker>& workers) {
  const int ranks = static_cast<int>(workers.size());
  std::vector<double> planes(ranks);
  if (!fits(job, workers)) {
    for (int rank = 0; rank < ranks; ++rank) planes[rank] = workers[rank].free_bytes;
    return planes;
  }
  const auto seconds = [&](int rank, Index count, int sharing) {
    if (count > planes_that_fit(job, workers[rank])) return infinity;
    return job.step_seconds(workers[rank].machine, count, sharing);
  };
  const auto quickest = [&](const auto& time_of) {
    std::pair best{infinity, 0};
    for (int rank = 0; rank < ranks; ++rank) best = std::min(best, {time_of(rank), rank});
    return best;
  };
  // Each plane goes to the rank that would be done with it soonest.
  double step = 0;
  for (Index given = 0; given < job.grid[0]; ++given) {
    const auto [time, rank] = quickest([&](int r) { return seconds(r, planes[r] + 1, ranks); });
    planes[rank] += 1;
    step = time;
  }
  // A rank on its own has no halos, which may be worth more than the others' help.
  const auto [alone, rank] = quickest([&](int r) { return seconds(r, job.grid[0], 1); });
  if (alone < step) {
    planes.assign(ranks, 0);
    planes[rank] = job.grid[0];
  }
  return planes;
}

template <class Exec>
std::vector<double> balance_slabs(const Exec& exec, const Communicator& comm,
                                  const HelmholtzJob& job, double free_bytes) {
  Worker own{machine_of(comm, is_device<Exec>), free_bytes};
  if (comm.size() > 1 && fits(job, comm.all_gather(own))) {
    // An even share, but no more than it takes to outgrow the caches.
    const Index ample =
        1 + static_cast<Index>((is_device<Exec> ? 256e6 : 64e6) / job.plane_bytes());
    const Index planes = larger<Index>(
        1, std::min({divide_up(job.grid[0], comm.size()), planes_that_fit(job, own), ample}));
    own.machine.processor.memory_bandwidth = measure_bandwidth(exec, comm, job, planes);
  }
  return balance_slabs(job, comm.all_gather(own));
}

#define INSTANTIATE(Exec)                                                                         \
  template double measure_bandwidth(const Exec&, const Communicator&, const HelmholtzJob&, Index, \
                                    double);                                                      \
  template std::vector<double> balance_slabs(const Exec&, const Communicator&,                    \
                                             const HelmholtzJob&, double);
LYTIKOS_FOR_EACH_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
