// The planes next to a rank's own, and the work that goes on while they travel.
#pragma once

#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/launch.hpp>

#include "sparse/src/grid/box.hpp"
#include "sparse/src/grid/window.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {

/// It has room for the halos of several vectors, or `sides`.
template <class Scalar, class Exec>
class Halos : public Window {
 public:
  /// It does not communicate.
  Halos(const Exec& exec, const Window& window, const Transport<Exec>& messages, Index sides = 2)
      : Window(window),
        transport(messages),
        planes_(allocate<Scalar, Exec>("lytikos::halos", slabs.plane_size(), 2 * sides)) {
    Vectors<Scalar, Exec>::clear(exec, planes_);
  }

  Box box() const {
    return {held.size(), slabs.grid()[1], slabs.grid()[2],
            tuning_of(slabs.comm(), is_device<Exec>).stencil};
  }

  Scalar* halo(int side, int end) const {
    return planes_.data() + (2 * side + end) * slabs.plane_size();
  }

  Field<Scalar> field(const Scalar* data, int side = 0) const {
    return {data, halo(side, 0), halo(side, 1)};
  }

  /// Starts to fill the halos of field(data, side).
  Transfer exchange(const Exec& exec, const Scalar* data, int side = 0) const {
    return exchange(exec, slabs, data, side, /*sends=*/{true, true}, /*receives=*/{true, true});
  }

  /// The same between the ranks that are neighbours in `chain`, and only as far as this rank
  /// `sends` and `receives` below and above.
  Transfer exchange(const Exec& exec, const Slabs& chain, const Scalar* data, int side,
                    std::array<bool, 2> sends, std::array<bool, 2> receives) const {
    const Range own = chain.planes();
    const Index plane = slabs.plane_size();
    std::array<Halo, 2> ends;
    for (int end = 0; end < 2 && !own.empty(); ++end) {
      ends[end].neighbour = chain.owner(end == 0 ? own.begin - 1 : own.end);
      if (sends[end]) ends[end].outgoing = {data + end * (held.size() - 1) * plane, plane};
      if (receives[end]) ends[end].incoming = {halo(side, end), plane};
    }
    return transport.exchange_halos(exec, chain.comm(), ends[0], ends[1]);
  }

  /// Calls work(planes) at most twice, for the planes between the faces in order, while the halos
  /// travel. start(instance) starts them, after what is queued on `exec` so far.
  template <class Start, class Work>
  void on_interior(const Exec& exec, const Start& start, const Work& work) const {
    Range interior{1, larger<Index>(1, held.size() - 1)};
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

  /// Calls work(planes) at most four times, for this rank's planes and `margin` more, each time
  /// with the neighbours of those planes in field(data).
  template <class Work>
  void with_halos(const Exec& exec, const Scalar* data, const Work& work, Index margin = 0) const {
    if (!exchanges()) return work(within(margin));
    on_interior(
        exec, [&](const Exec& instance) { return exchange(instance, data); }, work);
    on_faces(work);
  }

  mutable Transport<Exec> transport;

 private:
  Array<Scalar, Exec> planes_;
};

}  // namespace lytikos
