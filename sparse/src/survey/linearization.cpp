#include "sparse/src/survey/linearization.hpp"

#include "sparse/src/waves/plane_wave.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {
namespace {

/// Point sources carry the gain, so b′ = γ b. A plane wave's source is a constant less A times
/// `incident`, so there x + incident stands for x, and b′ drops out.
template <class Scalar>
struct ShotDerivatives {
  const Scalar *gain_derivative, *mass_derivative, *incident;
  Scalar *x, *b;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    const Scalar total = incident ? x[n] + incident[n] : x[n];
    b[n] = mass_derivative[n] * total + (incident ? Scalar() : gain_derivative[n] * b[n]);
    x[n] = gain_derivative[n] * total;
  }
};

template <class Scalar>
struct ProductOfEntries {
  const Scalar *u, *v;
  Scalar* result;
  bool adds;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    result[n] = adds ? result[n] + u[n] * v[n] : u[n] * v[n];
  }
};

template <class Scalar, class Exec>
void multiply_entries(const Exec& exec, Index size, const ProductOfEntries<Scalar>& product) {
  for_each_entry("lytikos::linearization", exec, size, 1, product);
}

/// How the nodes of a model lie among a rank's nodes of the grid, along one axis.
struct AxisInGrid {
  Index nodes, margin;
  Range held;

  /// Returns the held nodes that have the speed of a model's node, counted from the first held one.
  KOKKOS_FUNCTION Range copies_of(Index node) const {
    const Index begin = node == 0 ? 0 : node + margin;
    const Index end = node + 1 == nodes ? held.end : node + margin + 1;
    return {larger(begin, held.begin) - held.begin, smaller(end, held.end) - held.begin};
  }
};

/// Adds up, for each node of some planes of the model, the entries that have its speed.
template <class Scalar>
struct SumOverCopies {
  AxisInGrid x, y, z;
  Index first_plane;
  const Scalar* entries;
  double* parts;

  KOKKOS_FUNCTION void operator()(Index node, Index row) const {
    const Range planes = x.copies_of(first_plane + row / y.nodes),
                rows = y.copies_of(row % y.nodes), run = z.copies_of(node);
    Double<Scalar> sum = 0;
    for (Index i = planes.begin; i < planes.end; ++i) {
      for (Index j = rows.begin; j < rows.end; ++j) {
        for (Index k = run.begin; k < run.end; ++k)
          sum += scalar_cast<Double<Scalar>>(entries[(i * y.held.end + j) * z.held.end + k]);
      }
    }
    parts[2 * (row * z.nodes + node)] = sum.real();
    parts[2 * (row * z.nodes + node) + 1] = sum.imag();
  }
};

}  // namespace

template <class Scalar, class Exec>
Linearization<Scalar, Exec>::Linearization(const Exec& exec, ShotSolver<Scalar, Exec>& solver)
    : solver_(solver),
      H_(solver.matrix()),
      planes_read_(H_.medium().planes_read(H_.slabs())),
      gain_derivative_(H_.make_vector(exec)),
      mass_derivative_(H_.make_vector(exec)),
      model_(H_.make_vector(exec)) {
  const Discretization& scheme = H_.scheme();
  using Coefficient = SpeedCoefficient<Scalar>;
  fill_by_speed(exec, H_.slabs(), H_.medium(), scheme, gain_derivative_.data(),
                {scheme.mass_of_speed(), Coefficient::log_gain_derivative});
  fill_by_speed(exec, H_.slabs(), H_.medium(), scheme, mass_derivative_.data(),
                {scheme.mass_of_speed(), Coefficient::mass_derivative});
}

template <class Scalar, class Exec>
Scalar* Linearization<Scalar, Exec>::column(const Vector& storage, Index shot) const {
  return storage.data() + shot * H_.local_size();
}

template <class Scalar, class Exec>
Index Linearization<Scalar, Exec>::place_of(Index i, Index j, Index k) const {
  const Extents node = nearest_node(H_.medium(), i, j, k), &n = H_.medium().nodes;
  return ((node[0] - planes_read_.begin) * n[1] + node[1]) * n[2] + node[2];
}

template <class Scalar, class Exec>
void Linearization<Scalar, Exec>::fill_wave_term(const Exec& exec, const PlaneWave& wave,
                                                 Scalar* term) const {
  const Medium& medium = H_.medium();
  const Discretization& scheme = H_.scheme();
  const HostComplex amplitude = solver_.amplitude_on_grid(wave);
  auto of_speed =
      remembering_last([&](HostComplex speed) { return amplitude / scheme.gain(speed); });
  fill_with_wave(exec, H_, wave, term, [&medium, of_speed](const Extents& node) mutable {
    const double density = medium.density ? std::apply(medium.density, node) : 1;
    return of_speed(std::apply(medium.speed, node)) / std::sqrt(density);
  });
}

template <class Scalar, class Exec>
void Linearization<Scalar, Exec>::differentiate(const Exec& exec) {
  const auto count = static_cast<Index>(solver_.shots_.size());
  H_.comm().collectively([&] {
    if (static_cast<Index>(fields_.size()) >= count * H_.local_size()) return;
    sources_ = fields_ = {};
    sources_ = allocate<Scalar, Exec>("lytikos::vector", H_.local_size(), count);
    fields_ = allocate<Scalar, Exec>("lytikos::vector", H_.local_size(), count);
  });
  for (Index shot = 0; shot < count; ++shot) {
    const std::optional<PlaneWave>& wave = solver_.shots_[shot].wave;
    if (wave) fill_wave_term(exec, *wave, column(fields_, shot));
    for_each_entry("lytikos::linearization", exec, H_.local_size(), 1,
                   ShotDerivatives<Scalar>{gain_derivative_.data(), mass_derivative_.data(),
                                           wave ? column(fields_, shot) : nullptr,
                                           column(solver_.x_, shot), column(solver_.b_, shot)});
  }
}

template <class Scalar, class Exec>
void Linearization<Scalar, Exec>::set_change(const Exec& exec,
                                             const WaveModel::Derivatives& change) {
  fill_rows(exec, H_.slabs(), model_.data(), [&](Index i, Index j, Scalar* row) {
    for (Index k = 0; k < H_.slabs().grid()[2]; ++k)
      row[k] = from_host<Scalar>(change[place_of(i, j, k)]);
  });
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> Linearization<Scalar, Exec>::apply(const Exec& exec,
                                                                const Receivers& receivers,
                                                                const KrylovOptions& options,
                                                                SurveyData& data) {
  differentiate(exec);
  const Index size = H_.local_size(), count = receivers.size();
  for (Index shot = 0; shot < count; ++shot)
    multiply_entries<Scalar>(
        exec, size,
        {model_.data(), column(solver_.b_, shot), column(sources_, shot), /*adds=*/false});
  std::vector<HelmholtzReport> reports = solver_.solver_.solve_columns(
      exec, solver_.block_in(sources_), solver_.block_in(fields_), options);
  data.resize(count);
  for (Index shot = 0; shot < count; ++shot) {
    multiply_entries<Scalar>(
        exec, size,
        {model_.data(), column(solver_.x_, shot), column(fields_, shot), /*adds=*/true});
    data[shot] = solver_.probe_->sample(exec, column(fields_, shot), receivers[shot]);
  }
  return reports;
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> Linearization<Scalar, Exec>::add_transpose(
    const Exec& exec, const Receivers& receivers, const SurveyData& weights,
    const KrylovOptions& options) {
  differentiate(exec);
  const Index size = H_.local_size(), count = receivers.size();
  for (Index shot = 0; shot < count; ++shot)
    solver_.probe_->spread(exec, weights[shot], receivers[shot], column(sources_, shot));
  std::vector<HelmholtzReport> reports = solver_.solver_.solve_columns(
      exec, solver_.block_in(sources_), solver_.block_in(fields_), options);
  for (Index shot = 0; shot < count; ++shot) {
    multiply_entries<Scalar>(
        exec, size,
        {column(sources_, shot), column(solver_.x_, shot), model_.data(), /*adds=*/true});
    multiply_entries<Scalar>(
        exec, size,
        {column(fields_, shot), column(solver_.b_, shot), model_.data(), /*adds=*/true});
  }
  exec.fence();
  return reports;
}

template <class Scalar, class Exec>
WaveModel::Derivatives Linearization<Scalar, Exec>::sum(const Exec& exec) const {
  const Slabs& slabs = H_.slabs();
  const Extents& n = H_.medium().nodes;
  const auto along = [&](int axis, Range held) {
    return AxisInGrid{n[axis], H_.medium().margin(axis, 0), held};
  };
  WaveModel::Derivatives derivatives;
  slabs.comm().collectively([&] {
    derivatives.resize(planes_read_.size() * n[1] * n[2]);
    auto* const on_host = reinterpret_cast<double*>(derivatives.data());
    const Index staged_size = has_device_shape<Exec>() ? 2 * derivatives.size() : 0;
    const auto staged = allocate<double, Exec>("lytikos::gradient", staged_size);
    for_each_entry("lytikos::sum_over_copies", exec, n[2], planes_read_.size() * n[1],
                   SumOverCopies<Scalar>{along(0, slabs.planes()), along(1, {0, slabs.grid()[1]}),
                                         along(2, {0, slabs.grid()[2]}), planes_read_.begin,
                                         model_.data(), staged_size > 0 ? staged.data() : on_host});
    download(exec, on_host, staged.data(), staged_size);
  });
  return derivatives;
}

#define INSTANTIATE(Scalar, Exec) template class Linearization<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
