#pragma once

#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/sparse/slabs.hpp>

#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/stencil/nodes.hpp"

namespace lytikos {

/// Whether more than one rank has planes.
inline bool is_cut(const Slabs& slabs) {
  return slabs.owner(0) != slabs.owner(slabs.grid()[0] - 1);
}

/// A rank's planes with up to `margin` more on either side; none if it has none.
inline Range planes_around(const Slabs& slabs, int rank, Index margin) {
  const Range own = slabs.planes_of(rank);
  if (own.empty()) return own;
  return {larger<Index>(own.begin - margin, 0), smaller(own.end + margin, slabs.grid()[0])};
}

/// A symmetric seven-point matrix in Regular Format, after Ortega, García and Garzón: the main
/// diagonal, and one constant for each axis. It has halo planes for two vectors, or `sides`.
///
/// With an `overlap`, vectors also hold so many of the neighbours' planes, and nothing is
/// exchanged: each pass uses up one of those planes.
template <class Scalar, class Exec>
class Stencil {
 public:
  /// Leaves the diagonal unset, and does not communicate. The off-diagonals are −`coupling`.
  Stencil(const Exec& exec, const Slabs& on, const std::array<double, 3>& couplings,
          const Transport<Exec>& messages, Index overlapping = 0)
      : slabs(on),
        overlap(overlapping),
        window(planes_around(on, on.comm().rank(), overlap)),
        coupling(couplings),
        lattice{window.size(),
                on.grid()[1],
                on.grid()[2],
                Real<Scalar>(couplings[0]),
                Real<Scalar>(couplings[1]),
                Real<Scalar>(couplings[2]),
                tuning_of(on.comm(), is_device<Exec>).stencil},
        diagonal(Vectors<Scalar, Exec>::make("lytikos::diagonal", size(), 5)),
        transport(messages),
        halos_(allocate<Scalar, Exec>("lytikos::halos", on.plane_size(), 4)) {
    Vectors<Scalar, Exec>::clear(exec, halos_);
  }

  /// Of a vector on this rank.
  Index size() const { return lattice.planes * lattice.plane_size(); }
  /// Whether passes need halos. It is the same on every rank.
  bool exchanges() const { return overlap == 0 && is_cut(slabs); }

  /// The planes of a vector that lie within `margin` of this rank's own.
  Range within(Index margin) const {
    const Range planes = planes_around(slabs, slabs.comm().rank(), smaller(margin, overlap));
    return {planes.begin - window.begin, planes.end - window.begin};
  }

  /// The main diagonal of the Laplacian alone.
  double centre() const { return 2 * (coupling[0] + coupling[1] + coupling[2]); }

  Field<Scalar> field(const Scalar* data, int side = 0) const {
    return {data, halo(side, 0), halo(side, 1)};
  }

  /// Starts to fill the halos of field(data, side).
  Transfer exchange(const Exec& exec, const Scalar* data, int side = 0) const {
    return exchange(exec, slabs, data, side, {true, true}, {true, true});
  }

  /// The same between the ranks that are neighbours in `chain`, and only as far as this rank
  /// `sends` and `receives` below and above.
  Transfer exchange(const Exec& exec, const Slabs& chain, const Scalar* data, int side,
                    std::array<bool, 2> sends, std::array<bool, 2> receives) const {
    const Range own = chain.planes();
    const Index size = lattice.plane_size();
    std::array<Halo, 2> ends;
    for (int end = 0; end < 2 && !own.empty(); ++end) {
      ends[end].neighbour = chain.owner(end == 0 ? own.begin - 1 : own.end);
      if (sends[end]) ends[end].outgoing = {data + end * (lattice.planes - 1) * size, size};
      if (receives[end]) ends[end].incoming = {halo(side, end), size};
    }
    return transport.exchange_halos(exec, chain.comm(), ends[0], ends[1]);
  }

  /// Calls work(planes) for the first and the last plane.
  template <class Work>
  void on_faces(const Work& work) const {
    if (lattice.planes > 0) work(Range{0, 1});
    if (lattice.planes > 1) work(Range{lattice.planes - 1, lattice.planes});
  }

  /// Calls work(planes) for the other planes, in order, while the halos travel. start(instance)
  /// starts them, after what is queued on `exec` so far.
  template <class Start, class Work>
  void on_interior(const Exec& exec, const Start& start, const Work& work) const {
    Range interior{1, larger<Index>(1, lattice.planes - 1)};
    if (has_device_shape<Exec>() && (!is_device<Exec> || has_second_instance())) {
      // The host waits for the second instance alone, so the device always has work queued.
      const auto beside = make_urgent_instance(exec);
      order_after(*beside, exec);
      work(interior);
      return start(*beside).wait();
    }
    Transfer halos = start(exec);
    if (!is_device<Exec> && exchanges()) {
      // MPI starts a long message only when called after the neighbour has announced it.
      work(interior.share(0, 8));
      interior.begin = interior.share(0, 8).end;
      halos.test();
    }
    work(interior);
    halos.wait();
  }

  /// Runs a body without sums, whose one field is field(x), on this rank's planes and `margin`
  /// more.
  template <class Body>
  void for_nodes_with_halos(const char* label, const Exec& exec, const Body& body,
                            Index margin = 0) const {
    const auto work = [&](Range planes) { for_nodes(label, exec, lattice, planes, body); };
    if (!exchanges()) return work(within(margin));
    on_interior(
        exec, [&](const Exec& instance) { return exchange(instance, body.x.data); }, work);
    on_faces(work);
  }

  Scalar* halo(int side, int end) const {
    return halos_.data() + (2 * side + end) * lattice.plane_size();
  }

  Slabs slabs;
  Index overlap;
  /// The planes of the grid that a vector holds.
  Range window;
  std::array<double, 3> coupling;
  Lattice<Scalar> lattice;
  Array<Scalar, Exec> diagonal;
  mutable Transport<Exec> transport;

 private:
  Array<Scalar, Exec> halos_;
};

}  // namespace lytikos
