// A node with its six neighbours, as the body of a kernel sees it.
#pragma once

#include "sparse/src/grid/box.hpp"
#include "sparse/src/kernels/body.hpp"

namespace lytikos {

/// The off-diagonal entries along each axis, negated.
template <class Scalar>
struct Lattice : Box {
  Real<Scalar> x_coupling, y_coupling, z_coupling;
};

/// The way to a neighbour. One beyond a wall is the node itself with no weight, to spare a branch.
template <class Scalar>
struct Reach {
  Index offset;
  Real<Scalar> weight;

  KOKKOS_FORCEINLINE_FUNCTION Reach(bool exists, Index step, Real<Scalar> coupling)
      : offset(exists ? step : 0), weight(exists ? coupling : 0) {}
};

/// For each of some fields, its values behind a site, at it, and ahead of it along x.
template <class Value, int Fields>
struct HeldValues {
  Value held[Fields][3];
};
template <class Value>
struct HeldValues<Value, 0> {};

/// A body that reads neighbours tells how many `fields` it reads them from, gives each as
/// field(slot), and says whether it `looks_ahead` along x. It passes that slot along with the
/// field, so that a site that marches can answer from the `Held` fields in its registers.
template <class Scalar, class Value, int Held = 0>
class Site : public Entry<Value>, HeldValues<Value, Held> {
 public:
  /// `inner` promises that neither end of the row is touched.
  KOKKOS_FORCEINLINE_FUNCTION Site(const Lattice<Scalar>& lattice, Index i, Index j, Index k,
                                   bool inner = false)
      : Entry<Value>{(i * lattice.ny + j) * lattice.nz + k},
        lattice_(lattice),
        i_(i),
        in_plane_(j * lattice.nz + k),
        y_before_(j > 0, -lattice.nz, lattice.y_coupling),
        y_after_(j + 1 < lattice.ny, lattice.nz, lattice.y_coupling),
        z_before_(inner || k > 0, -1, lattice.z_coupling),
        z_after_(inner || k + 1 < lattice.nz, 1, lattice.z_coupling) {}

  KOKKOS_FORCEINLINE_FUNCTION Value here(const Field<Scalar>& u, int slot = 0) const {
    return across<0>(u, slot);
  }

  /// The weighted sum over the three neighbours that come earlier in memory.
  KOKKOS_FORCEINLINE_FUNCTION Value behind(const Field<Scalar>& u, int slot = 0) const {
    return lattice_.x_coupling * across<-1>(u, slot) + along(u, y_before_) + along(u, z_before_);
  }

  /// The weighted sum over all six.
  KOKKOS_FORCEINLINE_FUNCTION Value around(const Field<Scalar>& u, int slot = 0) const {
    return lattice_.x_coupling * (across<-1>(u, slot) + across<1>(u, slot)) + along(u, y_before_) +
           along(u, y_after_) + along(u, z_before_) + along(u, z_after_);
  }

  KOKKOS_FORCEINLINE_FUNCTION Value product(const Value& diagonal, const Field<Scalar>& u,
                                            int slot = 0) const {
    return diagonal * here(u, slot) - around(u, slot);
  }

  /// Runs the body here and on the next `planes` − 1 planes, reading each field once along the way.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void march(const Body& body, Index planes, Value* sums) {
    for (int s = 0; s < Held; ++s) {
      this->held[s][1] = stored<-1>(body.field(s));
      if constexpr (Body::looks_ahead) this->held[s][2] = stored<0>(body.field(s));
    }
    for (const Index end = i_ + planes; i_ < end; ++i_, this->index += lattice_.plane_size()) {
      for (int s = 0; s < Held; ++s) {
        Value(&column)[3] = this->held[s];
        column[0] = column[1];
        column[1] = Body::looks_ahead ? column[2] : stored<0>(body.field(s));
        if constexpr (Body::looks_ahead) column[2] = stored<1>(body.field(s));
      }
      body(*this, sums);
    }
  }

 private:
  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION Value stored(const Field<Scalar>& u) const {
    if constexpr (Step == 0) return (*this)(u.data);
    else return load<Value>(u.plane(i_ + Step, lattice_.planes, lattice_.plane_size()) + in_plane_);
  }
  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION Value across([[maybe_unused]] const Field<Scalar>& u,
                                           [[maybe_unused]] int slot) const {
    if constexpr (Held > 0) return this->held[slot][Step + 1];
    else return stored<Step>(u);
  }
  KOKKOS_FORCEINLINE_FUNCTION Value along(const Field<Scalar>& u, const Reach<Scalar>& to) const {
    return to.weight * load<Value>(u.data + to.offset + this->index);
  }

  Lattice<Scalar> lattice_;
  Index i_, in_plane_;
  Reach<Scalar> y_before_, y_after_, z_before_, z_after_;
};

/// The shape for devices.
template <class Scalar, class Body>
KOKKOS_FORCEINLINE_FUNCTION void march_along_x(const Lattice<Scalar>& lattice, Range planes,
                                               Index j, Index k, const Body& body, Scalar* sums) {
  Site<Scalar, Scalar, Body::fields>(lattice, planes.begin, j, k).march(body, planes.size(), sums);
}

/// On a host: the ends of a row one by one, and what lies between a register at a time. The lattice
/// and the body are copies, which no store can alias.
template <class Scalar, class Body>
void for_row(const Lattice<Scalar> lattice, Index i, Index j, const Body body,
             Totals<Body>& totals) {
  Subtotals<Body, Scalar> single;
  Subtotals<Body, Simd<Scalar>> simd;
  body(Site<Scalar, Scalar>(lattice, i, j, 0), single.values);
  Index k = 1;
  for (; k + simd_size<Scalar> < lattice.nz; k += simd_size<Scalar>) {
    body(Site<Scalar, Simd<Scalar>>(lattice, i, j, k, true), simd.values);
  }
  for (; k < lattice.nz; ++k) body(Site<Scalar, Scalar>(lattice, i, j, k), single.values);
  single.add_to(totals);
  simd.add_to(totals);
}

/// The declarations of a body that reads all neighbours of one field.
template <class Scalar>
struct AroundOneField {
  static constexpr int sums = 0, fields = 1;
  static constexpr bool looks_ahead = true;
  Field<Scalar> x;

  KOKKOS_FORCEINLINE_FUNCTION const Field<Scalar>& field(int) const { return x; }
};

}  // namespace lytikos
