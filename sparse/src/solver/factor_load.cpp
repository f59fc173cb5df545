#include "sparse/src/solver/factor_load.hpp"

#include "sparse/src/direct/front_tables.hpp"
#include "sparse/src/grid/symbolic_analysis.hpp"

namespace lytikos {

FactorLoad::FactorLoad(const WaveTask& task, const Extents& grid, const Machine& machine,
                       bool compresses)
    : machine_(machine),
      ranks_(task.ranks),
      launch_seconds_(task.device ? machine.processor.launch_latency : 0),
      nodes_(1.0 * divide_up(grid[0], task.ranks) * grid[1] * grid[2]) {
  FrontBlocking blocking(task.device, task.threads, compresses);
  SymbolicAnalysis factoring(grid, blocking);
  blocking.batch_pivots = blocking.solving_batch_pivots;
  SymbolicAnalysis solving(grid, blocking);
  const double saved = compresses ? 1 - expected_compression : 0;
  for (int rank = 0; rank < ranks_; ++rank) {
    const Branch branch(grid, rank, ranks_);
    const SymbolicAnalysis::Tally &own = factoring.of(branch.own), &sweeps = solving.of(branch.own);
    factoring_launches_ =
        larger(factoring_launches_, 5 * own.panels + 5 * own.steps + 20 * own.compressed_panels);
    solving_launches_ = larger(solving_launches_,
                               4 * sweeps.panels + 9 * sweeps.steps + 10 * own.compressed_panels);
    // The ranks of the blocks grow more slowly than the fronts. This fits grids of 50³ to 80³.
    const double share =
        compresses && !task.device ? std::clamp(std::cbrt(2e11 / own.products), 0.3, 1.0) : 1;
    double products = share * own.products, dense = own.factor_entries,
           compressed = own.compressed_entries, updates = own.peak.updates, of_child = updates,
           rows = sweeps.peak.vectors + branch.own.size(), panels = 0, vectors = 0;
    for (auto front = branch.shared.rbegin(); front != branch.shared.rend(); ++front) {
      const double s = front->separator.size(), b = front->box.boundary_size(grid);
      const SharedFrontLoad load(s, b, front->ranks.size(), of_child);
      products += load.products;
      dense += load.factor_entries;
      compressed += load.factor_entries * b / (s + b);
      updates = larger(updates, load.peak_updates + saved * load.factor_entries * b / (s + b));
      // Each panel travels along a row and a column of the ranks' grid.
      panels += of_child + s * (s + 2 * b) / std::sqrt(front->ranks.size());
      vectors += 2 * (s + b);
      of_child = load.update;
      rows += load.vectors;
    }
    products_ = larger(products_, products);
    factoring_traffic_ = larger(factoring_traffic_, panels);
    solving_traffic_ = larger(solving_traffic_, vectors);
    dense_entries_ = larger(dense_entries_, dense);
    factor_entries_ = larger(factor_entries_, dense - saved * compressed);
    update_entries_ = larger(update_entries_, updates);
    vector_rows_ = larger(vector_rows_, rows);
    table_bytes_ =
        larger(table_bytes_,
               2 * (own.fronts * sizeof(Front) + own.rows * (sizeof(GridNode) + sizeof(int))) +
                   branch.own.size() * sizeof(Pivot<Kokkos::complex<double>>));
  }
  if (ranks_ > 1)
    table_bytes_ += 3 * 16 * smaller<double>(entries_in_flight(task.device), update_entries_);
}

double FactorLoad::kept_bytes(double entry) const {
  return entry * factor_entries_ + table_bytes_ + 4 * nodes_;
}

double FactorLoad::factoring_bytes(double entry, double numbers, double number) const {
  return entry * (vector_rows_ + (numbers - 1 + (ranks_ > 1 ? numbers : 0)) * nodes_) +
         larger(entry * update_entries_, number * numbers * nodes_);
}

double FactorLoad::solving_bytes(double entry, Index block) const {
  return block * entry * (vector_rows_ + (ranks_ > 1 ? nodes_ : 0));
}

/// The fronts' products run as GEMMs of this width do.
double FactorLoad::product_seconds(double entry) const {
  constexpr double usual_width = 64;
  return entry / 2 / machine_.processor.gemm_rate_at(usual_width);
}

double FactorLoad::setup_seconds(double entry) const {
  constexpr double passes = 7.5;
  return products_ * product_seconds(entry) +
         passes * dense_entries_ * entry / machine_.processor.memory_bandwidth + 4e-7 * nodes_ +
         factoring_launches_ * launch_seconds_ +
         machine_.message_seconds(entry * factoring_traffic_);
}

double FactorLoad::pass_seconds(double entry, Index block) const {
  return 2 * factor_entries_ * product_seconds(entry) * (1 + 8.0 / block) +
         100 * (machine_.processor.launch_latency + machine_.reduction_seconds(ranks_, entry)) +
         solving_launches_ * launch_seconds_ / block +
         machine_.message_seconds(entry * solving_traffic_);
}

}  // namespace lytikos
