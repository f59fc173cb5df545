#pragma once

#include <vector>

#include <lytikos/sparse/medium.hpp>

#include "io/src/fields/drawing.hpp"
#include "io/src/fields/slice.hpp"

namespace lytikos::io {

/// Marks the sources, the receivers and the free surfaces on slices, and explains those marks.
class Markers {
 public:
  /// The two lists must outlive this object. The points of a source that `is_extended` are dots,
  /// which merge into its outline.
  Markers(const std::vector<Point>& sources, const std::vector<Point>& receivers, bool is_extended)
      : sources_(sources), receivers_(receivers), is_extended_(is_extended) {}

  /// Marks what lies in the slice. Of points whose marks would overlap, it marks the first. Many
  /// receivers would hide a field, so only a model shows them.
  void draw(const Drawing& drawing, const PixelBox& box, const Slice& slice, SliceContent content);

  /// Explains the kinds of marks that were drawn so far, in a row whose middle is at `y`.
  void draw_legend(const Drawing& drawing, int left, int y) const;

 private:
  const std::vector<Point>& sources_;
  const std::vector<Point>& receivers_;
  bool is_extended_;
  bool has_source_ = false, has_receiver_ = false, has_free_surface_ = false;
};

}  // namespace lytikos::io
