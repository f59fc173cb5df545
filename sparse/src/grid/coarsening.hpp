// The way from a level to the next coarser one, and back, across ranks.
//
// Either a coarse plane stays on the rank of the fine plane that it lies on, and every sweep waits
// for halos. Or the coarse level is gathered: fewer ranks take its planes, each with enough of its
// neighbours' for a whole visit, so that the level costs one wait going down and one going up.
#pragma once

#include <optional>

#include "sparse/src/grid/move_planes.hpp"
#include "sparse/src/grid/seven_point_stencil.hpp"
#include "sparse/src/grid/transfers.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class Coarsening {
  using Level = SevenPointStencil<Scalar, Exec>;

 public:
  /// `beneath` has the coarse planes where the fine ones lie. It allocates on this rank alone.
  Coarsening(const Level& fine, const Level& coarse, Slabs beneath, bool gathered)
      : fine_(fine), coarse_(coarse), beneath_(std::move(beneath)), gathered_(gathered) {
    const Index planes = gathered ? read_for(rank(), larger<Index>(fine.overlap, 1)).size() : 0;
    transit_ = allocate<Scalar, Exec>("lytikos::level", planes, beneath_.plane_size());
  }

  /// to = Pᵀ from, as an average. With an overlap, `from` is right one plane beyond the rank's own.
  void restrict_to(const Exec& exec, const Scalar* from, Scalar* to) const {
    if (needs_face_planes()) {
      const auto faces = has_coarse_faces();
      fine_.exchange(exec, fine_.slabs, from, 1, {!faces[0], !faces[1]}, faces).wait();
    }
    transfer_grid<3>("lytikos::restrict", exec, {fine_.slabs.grid(), fine_.held},
                     fine_.field(from, 1), {beneath_.grid(), beneath_.planes()},
                     gathered_ ? transit_.data() : to);
    if (!gathered_) return;
    move_planes(exec, fine_.transport, beneath_, beneath_.plane_size(), transit_.data(),
                beneath_.planes().begin, to,
                [&](int other) { return planes_around(coarse_.slabs, other, coarse_.overlap); });
  }

  /// to += P from, on this rank's planes and up to `margin` more. Returns whether the halos that
  /// `to` had before got their share too.
  bool prolong_to(const Exec& exec, const Scalar* from, Scalar* to, Index margin) const {
    const auto add = [&](Range read, const Field<Scalar>& source, Range planes, Scalar* target) {
      transfer_grid<2>("lytikos::prolong", exec, {beneath_.grid(), read}, source,
                       {fine_.slabs.grid(), planes}, target);
    };
    const Range own = fine_.slabs.planes();
    if (!gathered_) {
      if (needs_face_planes()) {  // They go to the neighbours on the fine grid, which may have
                                  // none.
        const auto faces = has_coarse_faces();
        coarse_.exchange(exec, fine_.slabs, from, 0, faces, {!faces[0], !faces[1]}).wait();
      }
      add(beneath_.planes(), coarse_.field(from), own, to);
      return false;
    }
    if (fine_.exchanges()) margin = 1;
    move_planes(exec, fine_.transport, coarse_.slabs, beneath_.plane_size(), from,
                coarse_.held.begin, transit_.data(),
                [&](int other) { return read_for(other, margin); });
    const Range read = read_for(rank(), margin),
                wanted = planes_around(fine_.slabs, rank(), margin);
    const Field<Scalar> source{transit_.data(), nullptr, nullptr};
    if (!fine_.exchanges()) {
      add(read, source, wanted, to + fine_.lattice.entries(fine_.within(margin)).begin);
      return false;
    }
    add(read, source, own, to);
    add(read, source, {wanted.begin, own.begin}, fine_.halo(0, 0));
    add(read, source, {own.end, wanted.end}, fine_.halo(0, 1));
    return true;
  }

 private:
  int rank() const { return beneath_.comm().rank(); }
  bool halves_x() const { return fine_.slabs.grid()[0] != beneath_.grid()[0]; }
  bool needs_face_planes() const { return fine_.exchanges() && halves_x(); }

  /// A rank whose outermost fine plane is odd has a coarse plane there, and needs the fine plane
  /// beyond. Otherwise its neighbour has.
  std::array<bool, 2> has_coarse_faces() const {
    return {fine_.slabs.planes().begin % 2 == 1, fine_.slabs.planes().end % 2 == 0};
  }

  /// The coarse planes from which a rank's fine ones, and `margin` more, are interpolated.
  Range read_for(int other, Index margin) const {
    const Range planes = planes_around(fine_.slabs, other, margin);
    if (planes.empty() || !halves_x()) return planes;
    return {larger<Index>(planes.begin - 1, 0) / 2,
            smaller((planes.end + 1) / 2, beneath_.grid()[0])};
  }

  const Level& fine_;
  const Level& coarse_;
  Slabs beneath_;
  bool gathered_;
  /// Coarse planes on their way, on the ranks of the fine level.
  Array<Scalar, Exec> transit_;
};

}  // namespace lytikos
