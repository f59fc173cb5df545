#pragma once

#include <lytikos/io/dense_matrix.hpp>

namespace lytikos::io {

/// Judges by how much the entries of a file differ from their conjugated mirror images.
class MirrorCheck {
 public:
  /// `roundoff` is that of the file, or of the solve if that is coarser.
  MirrorCheck(const MatrixFile& file, double roundoff) : file_(file), rounding_(1000 * roundoff) {}

  /// `scale` is √|aᵢᵢ aⱼⱼ|, which no entry of a positive definite matrix exceeds. Throws
  /// InvalidArgument, on this rank, at a gap that the loss of digits cannot explain.
  void judge(Index i, Index j, double gap, double scale);

  /// The largest, beside its scale, of the gaps that are more than rounding. Collective.
  std::optional<Asymmetry> largest(const Communicator& comm) const;

 private:
  const MatrixFile& file_;
  double rounding_;
  Asymmetry largest_{};
};

}  // namespace lytikos::io
