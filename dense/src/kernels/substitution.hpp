// The leaf of the triangular solve: one small triangle, many right-hand sides.
#pragma once

#include <cstring>

#include <lytikos/core/compat/lanes.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

constexpr int substitution_order = 32;

/// Any side, triangle and transposition as one forward substitution, by the choice of strides.
template <class Scalar>
struct Substitution {
  const Scalar* triangle;
  Index down;    // from one equation's coefficient to the next equation's
  Index across;  // from one unknown's coefficient to the next unknown's
  bool conjugated;
  bool unit_diagonal;
  int order;

  Scalar* unknowns;
  Index next_unknown;
  Index next_system;
  Index systems;

  KOKKOS_INLINE_FUNCTION Scalar coefficient(int i, int j) const {
    if (i == j && unit_diagonal) return 1;
    const Scalar value = triangle[i * down + j * across];
    return conjugated ? conjugate(value) : value;
  }
  KOKKOS_INLINE_FUNCTION Scalar& x(int i, Index system) const {
    return unknowns[i * next_unknown + system * next_system];
  }
};

/// For CPUs. A batch of systems is copied side by side, real and imaginary parts apart, so that one
/// unknown of all of them fills the vector registers.
template <class Scalar>
class BatchedSubstitution {
 public:
  static constexpr int lanes = 256 / sizeof(Scalar);

  explicit BatchedSubstitution(const Substitution<Scalar>& problem) : problem_(problem) {
    for (int i = 0; i < problem.order; ++i) {
      for (int j = 0; j <= i; ++j) coefficients_[i][j] = problem.coefficient(i, j);
      divisors_[i] = Divisor<Scalar>(coefficients_[i][i]);
    }
  }

  void solve(Range systems) {
    for (Index first = systems.begin; first < systems.end; first += lanes) {
      const Range batch = systems.piece(first, lanes);
      for_each_unknown(batch, [&](int i, int lane, const Scalar& x) { set(x_[i], lane, x); });
      for (int i = 0; i < problem_.order; ++i) substitute(i);
      for_each_unknown(batch, [&](int i, int lane, Scalar& x) { x = get(x_[i], lane); });
    }
  }

 private:
  static constexpr int imaginary = is_complex<Scalar> ? 1 : 0;
  struct alignas(64) Lanes {
    Real<Scalar> parts[imaginary + 1][lanes];
  };

  static Scalar get(const Lanes& from, int lane) {
    return make_scalar<Scalar>(from.parts[0][lane], from.parts[imaginary][lane]);
  }
  static void set(Lanes& to, int lane, const Scalar& value) {
    to.parts[imaginary][lane] = imaginary_part(value);
    to.parts[0][lane] = real_part(value);
  }

  /// In the order of memory.
  template <class Visit>
  void for_each_unknown(Range batch, const Visit& visit) const {
    const Substitution<Scalar> problem = problem_;
    const auto count = static_cast<int>(batch.size());
    if (problem.next_system == 1) {
      for (int i = 0; i < problem.order; ++i) {
        Scalar* const x = &problem.x(i, batch.begin);
        for (int lane = 0; lane < count; ++lane) visit(i, lane, x[lane]);
      }
    } else {
      for (int lane = 0; lane < count; ++lane) {
        for (int i = 0; i < problem.order; ++i) visit(i, lane, problem.x(i, batch.begin + lane));
      }
    }
  }

  /// x[i] less its terms in the earlier unknowns. Compilers keep an array in registers only if it
  /// is one of registers.
  template <class Vector>
  void eliminate(int i) {
    constexpr int count = lanes * sizeof(Real<Scalar>) / register_bytes;
    const auto load = [](const Lanes& from, int part, int k) {
      Vector vector;
      std::memcpy(&vector, from.parts[part] + k * (lanes / count), sizeof vector);
      return vector;
    };
    Vector sum[imaginary + 1][count];
    for (int k = 0; k < count; ++k) {
      for (int part = 0; part <= imaginary; ++part) sum[part][k] = load(x_[i], part, k);
    }
    for (int j = 0; j < i; ++j) {
      const Real<Scalar> re = real_part(coefficients_[i][j]),
                         im = imaginary_part(coefficients_[i][j]);
      for (int k = 0; k < count; ++k) {
        for (int part = 0; part <= imaginary; ++part) {
          sum[part][k] -= re * load(x_[j], part, k);
          if (is_complex<Scalar>)
            sum[part][k] -= (part == 0 ? -im : im) * load(x_[j], imaginary - part, k);
        }
      }
    }
    for (int k = 0; k < count; ++k) {
      for (int part = 0; part <= imaginary; ++part) {
        const Vector vector = sum[part][k];
        std::memcpy(x_[i].parts[part] + k * (lanes / count), &vector, sizeof vector);
      }
    }
  }

  void substitute(int i) {
    if constexpr (has_lanes) eliminate<typename Register<Real<Scalar>>::Lanes>(i);
    if (problem_.unit_diagonal) return;
    const Divisor<Scalar> divisor = divisors_[i];
    for (int lane = 0; lane < lanes; ++lane) set(x_[i], lane, divisor.divide(get(x_[i], lane)));
  }

  Substitution<Scalar> problem_;
  Scalar coefficients_[substitution_order][substitution_order];
  Divisor<Scalar> divisors_[substitution_order];
  Lanes x_[substitution_order] = {};
};

/// For devices. A team brings the triangle and its systems into scratch memory, with neighbouring
/// threads on neighbouring addresses, and then each thread solves a system.
template <class Scalar, class Exec>
struct TeamSubstitution {
  static constexpr int systems_per_team = sizeof(Scalar) > 8 ? 32 : 64;
  static constexpr int pitch = systems_per_team + 1;  // keeps a system's unknowns in distinct banks
  static constexpr int triangle_size = substitution_order * substitution_order;
  static constexpr int scratch_size = triangle_size + substitution_order * pitch;

  Substitution<Scalar> problem;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Scalar* const triangle = scratch_array<Scalar>(team, scratch_size);
    Scalar* const x = triangle + triangle_size;
    const int order = problem.order;
    const Index first = Index{team.league_rank()} * systems_per_team;
    const auto count = static_cast<int>(smaller<Index>(systems_per_team, problem.systems - first));
    const auto exchange = [&](bool load) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, order * count), [&](int entry) {
        const int i = problem.next_system == 1 ? entry / count : entry % order;
        const int system = problem.next_system == 1 ? entry % count : entry / order;
        if (load) x[i * pitch + system] = problem.x(i, first + system);
        else problem.x(i, first + system) = x[i * pitch + system];
      });
    };

    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, order * order), [&](int entry) {
      const int i = entry % order, j = entry / order;
      if (j <= i) triangle[entry] = problem.coefficient(i, j);
    });
    exchange(true);
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int system) {
      for (int i = 0; i < order; ++i) {
        Scalar sum = x[i * pitch + system];
        for (int j = 0; j < i; ++j) sum -= triangle[i + j * order] * x[j * pitch + system];
        x[i * pitch + system] =
            problem.unit_diagonal ? sum : Divisor<Scalar>(triangle[i + i * order]).divide(sum);
      }
    });
    team.team_barrier();
    exchange(false);
  }
};

template <class Scalar, class Exec>
void substitute(const Exec& exec, const Substitution<Scalar>& problem) {
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      return for_each_share("lytikos::substitute", exec, {0, problem.systems},
                            threads_for(exec, problem.systems, 128), [&](Range share, Index) {
                              BatchedSubstitution<Scalar>(problem).solve(share);
                            });
    }
  }
  using Kernel = TeamSubstitution<Scalar, Exec>;
  for_each_team("lytikos::substitute", exec, divide_up(problem.systems, Kernel::systems_per_team),
                Kernel::systems_per_team, Kernel{problem},
                scratch_bytes<Scalar>(Kernel::scratch_size));
}

}  // namespace lytikos
