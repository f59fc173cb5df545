#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/process_grid.hpp>
#include <lytikos/io/text_file.hpp>

#include "drivers/dense/residual.hpp"

namespace lytikos::drivers {

/// One run of the sweep. The last four only name it.
struct HplCase {
  GridShape grid;
  Index n;
  Index block;
  Index depth;
  Index broadcast;
  Index recursive_factorization;
  Index panel_factorization;
  Index smallest_panel;
  Index divisions;
};

/// What an HPL.dat says. The defaults are those of a run without a file.
struct HplInput {
  static constexpr Index standard_output = 6, standard_error = 7;

  std::string output_name;
  Index output_device = standard_output;
  std::vector<Index> orders;
  std::vector<Index> blocks;
  RankOrder rank_order = RankOrder::by_rows;
  std::vector<GridShape> grids;
  /// Zero or less skips the check.
  double threshold = residual_limit;
  std::vector<Index> panel_factorizations{2};
  std::vector<Index> smallest_panels{4};
  std::vector<Index> divisions{2};
  std::vector<Index> recursive_factorizations{2};
  std::vector<Index> broadcasts{1};
  std::vector<Index> depths{1};
  /// These have no effect, and are only echoed.
  Index swap = 2, swap_threshold = 64, l1_untransposed = 0, u_untransposed = 0, equilibration = 1,
        alignment = 8;
  /// About what was read as xhpl reads it, and may not have been meant so.
  std::vector<std::string> warnings;

  /// How many runs the sweep has, and one of them, in HPL's order.
  Index cases() const;
  HplCase case_at(Index number) const;
};

/// Throws InvalidArgument with the line at fault, which a grid of more than `ranks` is.
HplInput read_hpl_input(const io::TextFile& file, int ranks);

}  // namespace lytikos::drivers
