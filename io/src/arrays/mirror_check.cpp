#include "io/src/arrays/mirror_check.hpp"

#include <algorithm>
#include <sstream>

namespace lytikos::io {

void MirrorCheck::judge(Index i, Index j, double gap, double scale) {
  constexpr double sixth_digit = 2e-5;  // which is the last that printf keeps by default
  if (!std::isfinite(gap) || !(gap > rounding_ * scale)) return;
  if (gap <= sixth_digit * scale) {
    if (gap / scale > largest_.share) largest_ = {i, j, gap, gap / scale};
    return;
  }
  std::ostringstream message;
  message << file_.path() << ": the matrix is not "
          << (file_.holds_complex() ? "Hermitian" : "symmetric") << ": row " << i + 1 << ", column "
          << j + 1 << " is off its mirror image by " << gap << "; lu takes any matrix";
  throw InvalidArgument(message.str());
}

std::optional<Asymmetry> MirrorCheck::largest(const Communicator& comm) const {
  const std::vector<Asymmetry> all = comm.all_gather(largest_);
  const auto most =
      std::max_element(all.begin(), all.end(),
                       [](const Asymmetry& a, const Asymmetry& b) { return a.share < b.share; });
  return most->share > 0 ? std::optional(*most) : std::nullopt;
}

}  // namespace lytikos::io
