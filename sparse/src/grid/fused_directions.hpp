// A BiCG step in two passes over memory, with one halo exchange. Products are never stored.
//
// The first pass renews the directions. Since A is symmetric, p̃ᵀAp can be summed from each node
// and the neighbours behind it, which that pass has already renewed. The second pass forms both
// products and uses them at once. In complex double they move 112 and 144 bytes for an unknown;
// with one side, 64 and 96.
#pragma once

#include "sparse/src/grid/seven_point_stencil.hpp"

namespace lytikos {

/// renewed = z + β p.
template <class Scalar, int Sides>
struct Renewal {
  static constexpr int sums = 0;
  Scalar beta;
  const Scalar* z[Sides];
  const Scalar* p[Sides];
  Scalar* renewed[Sides];

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    for (int s = 0; s < Sides; ++s) at.set(renewed[s], at(z[s]) + beta * at(p[s]));
  }
};

/// The terms of p̃ᵀAp that involve a node and none after it.
template <class Value, int Sides>
KOKKOS_FORCEINLINE_FUNCTION Value curvature_terms(const Value& diagonal, const Value (&p)[Sides],
                                                  const Value (&behind)[Sides]) {
  if constexpr (Sides == 1) return p[0] * (diagonal * p[0] - behind[0] - behind[0]);
  else return p[1] * (diagonal * p[0] - behind[0]) - p[0] * behind[1];
}

template <class Scalar, int Sides>
struct Curvature {
  static constexpr int sums = 1, fields = Sides;
  static constexpr bool looks_ahead = false;
  const Scalar* diagonal;
  Field<Scalar> p[Sides];

  KOKKOS_FORCEINLINE_FUNCTION const Field<Scalar>& field(int slot) const { return p[slot]; }

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    typename At::Value here[Sides], behind[Sides];
    for (int s = 0; s < Sides; ++s) {
      here[s] = at.here(p[s], s);
      behind[s] = at.behind(p[s], s);
    }
    sum[0] += curvature_terms(at(diagonal), here, behind);
  }
};

/// Both at once for threads that run in no order, so each renews the neighbours for itself. It
/// cannot work in place, nor on a plane that has another rank's behind it.
template <class Scalar, int Sides>
struct RenewalWithCurvature {
  static constexpr int sums = 1, fields = 2 * Sides;
  static constexpr bool looks_ahead = false;
  Renewal<Scalar, Sides> renewal;
  const Scalar* diagonal;
  const Scalar* wall;

  KOKKOS_FORCEINLINE_FUNCTION Field<Scalar> field(int slot) const {
    return {slot < Sides ? renewal.z[slot % Sides] : renewal.p[slot % Sides], wall, wall};
  }

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Scalar* sum) const {
    Scalar here[Sides], behind[Sides];
    for (int s = 0; s < Sides; ++s) {
      const int old = Sides + s;
      here[s] = at.here(field(s), s) + renewal.beta * at.here(field(old), old);
      behind[s] = at.behind(field(s), s) + renewal.beta * at.behind(field(old), old);
    }
    sum[0] += curvature_terms(at(diagonal), here, behind);
    for (int s = 0; s < Sides; ++s) at.set(renewal.renewed[s], here[s]);
  }
};

template <class Scalar, int Sides>
struct Advance {
  static constexpr int sums = 3, fields = Sides;
  static constexpr bool looks_ahead = true;
  Curvature<Scalar, Sides> matrix;
  Scalar length, alpha;
  Scalar* x;
  Scalar* r[2];

  KOKKOS_FORCEINLINE_FUNCTION const Field<Scalar>& field(int slot) const { return matrix.p[slot]; }

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    const auto diagonal = at(matrix.diagonal);
    const auto moved = at(x) + length * at.here(matrix.p[0]);
    typename At::Value residual[Sides];
    for (int s = 0; s < Sides; ++s) {
      residual[s] = at(r[s]) - alpha * at.product(diagonal, matrix.p[s], s);
    }
    at.set(x, moved);
    for (int s = 0; s < Sides; ++s) at.set(r[s], residual[s]);
    add_products(residual[Sides - 1], residual[0], sum);
  }
};

template <class Scalar, class Exec, int Sides>
class FusedDirections final : public QueuedDirections<Scalar, Exec> {
  using Number = Kokkos::complex<double>;
  using Pair = typename Directions<Scalar, Exec>::Pair;
  using Local = Vectors<Scalar, Exec>;
  using Sum = SweepSums<2, Exec>;

 public:
  explicit FusedDirections(const SevenPointStencil<Scalar, Exec>& A)
      : A_(A), curvature_{Sum(A.lattice), Sum(A.lattice), Sum(A.lattice)}, products_(A.lattice) {
    for (int s = 0; s < Sides; ++s) {
      const auto make = [&] { return Local::make("lytikos::direction", A.diagonal.size(), 3 + s); };
      p_[s] = make();
      old_p_[s] = in_place_ ? p_[s] : make();
    }
  }

  void clear(const Exec& exec) override {
    for (int s = 0; s < Sides; ++s) Local::clear(exec, p_[s]);
  }

  Number renew(const Exec& exec, const Pair& z, Number beta) override {
    std::swap(p_, old_p_);
    Renewal<Scalar, Sides> renewal{scalar_cast<Scalar>(beta), {}, {}, {}};
    for (int s = 0; s < Sides; ++s) {
      renewal.z[s] = z[s].data();
      renewal.p[s] = old_p_[s].data();
      renewal.renewed[s] = p_[s].data();
    }
    for (const auto& part : curvature_) part.total() = {};
    if (in_place_ || A_.exchanges()) renew_in_parts(exec, renewal);
    else renew_interior(exec, {0, A_.lattice.planes}, renewal);
    exec.fence();
    Sums<2> sum;
    for (const auto& part : curvature_) sum += part.total();
    return {sum[0], sum[1]};
  }

  std::function<Products()> queue_advance(const Exec& exec, Number length,
                                          const Array<Scalar, Exec>& x, Number alpha,
                                          const Pair& r) override {
    const Advance<Scalar, Sides> body{curvature(),
                                      scalar_cast<Scalar>(length),
                                      scalar_cast<Scalar>(alpha),
                                      x.data(),
                                      {r[0].data(), r[1].data()}};
    for_nodes("lytikos::advance", exec, A_.lattice, {0, A_.lattice.planes}, body, &products_);
    return [this] { return as_products(products_.total()); };
  }

 private:
  Curvature<Scalar, Sides> curvature() const {
    Curvature<Scalar, Sides> body{A_.diagonal.data(), {}};
    for (int s = 0; s < Sides; ++s) body.p[s] = A_.field(p_[s].data(), s);
    return body;
  }

  /// The faces first, so that they travel while the interior is renewed.
  void renew_in_parts(const Exec& exec, const Renewal<Scalar, Sides>& renewal) {
    A_.on_faces([&](Range face) {
      for_entries<Scalar>("lytikos::renew_face", exec, A_.lattice.entries(face), renewal);
    });
    const auto start_halos = [&](const Exec& instance) {
      Transfer halos;
      for (int s = 0; s < Sides; ++s) halos += A_.exchange(instance, p_[s].data(), s);
      return halos;
    };
    A_.on_interior(exec, start_halos, [&](Range planes) { renew_interior(exec, planes, renewal); });
    A_.on_faces([&](Range face) {
      for_nodes("lytikos::face_curvature", exec, A_.lattice, face, curvature(),
                &curvature_[face.begin == 0 ? 0 : 1]);
    });
  }

  void renew_interior(const Exec& exec, Range planes, const Renewal<Scalar, Sides>& renewal) {
    if (planes.empty()) return;
    if constexpr (!is_device<Exec>) {
      if (in_place_) return renew_in_order(exec, planes, renewal);
    }
    march("lytikos::renew", exec, A_.lattice, planes,
          RenewalWithCurvature<Scalar, Sides>{renewal, A_.diagonal.data(), A_.halo(0, 0)},
          &curvature_.back());
  }

  /// The last plane of a thread's share lies behind the next share, so it is renewed beforehand.
  void renew_in_order(const Exec& exec, Range planes, const Renewal<Scalar, Sides>& renewal) {
    const Lattice<Scalar>& lattice = A_.lattice;
    const Index threads = threads_for(exec, planes.size());
    for_each_share("lytikos::renew_seams", exec, planes, threads, [&](Range share, Index) {
      detail::run_entries<Scalar>(lattice.entries({share.end - 1, share.end}), renewal);
    });
    const Curvature<Scalar, Sides> body = curvature();
    curvature_.back().total() +=
        sum_over_shares("lytikos::renew", exec, planes, threads, [&](Range share) {
          Sums<2> sum;
          for_each_row(lattice, share, {0, lattice.ny}, [&](Index i, Index j) {
            const Index row = (i * lattice.ny + j) * lattice.nz;
            if (i + 1 < share.end) detail::run_entries<Scalar>({row, row + lattice.nz}, renewal);
            for_row(lattice, i, j, body, sum);
          });
          return sum;
        });
  }

  const SevenPointStencil<Scalar, Exec>& A_;
  bool in_place_ = !has_device_shape<Exec>();
  Pair p_, old_p_;
  /// Of the two faces, and of the interior.
  std::array<Sum, 3> curvature_;
  SweepSums<6, Exec> products_;
};

}  // namespace lytikos
