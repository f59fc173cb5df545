#include "sparse/src/direct/analysis/ordering.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <numeric>

#include <amd.h>
#include <metis.h>

#include <lytikos/core/error.hpp>

#include "sparse/src/direct/analysis/elimination_tree.hpp"

namespace lytikos {
namespace {

/// An order of the compressed graph, and the multiplications that it leads to.
struct PricedOrder {
  std::vector<int> groups;
  double products;
};

PricedOrder minimum_degree(const Pattern& graph) {
  PricedOrder found{std::vector<int>(graph.order()), 0};
  std::array<double, AMD_INFO> figures{};
  if (amd_order(graph.order(), graph.starts.data(), graph.columns.data(), found.groups.data(),
                nullptr, figures.data()) < AMD_OK)
    throw OutOfMemory("there is not enough memory for AMD to order the matrix");
  found.products = figures[AMD_NMULTSUBS_LDL];
  return found;
}

PricedOrder nested_dissection(const CompressedGraph& compressed) {
  const Pattern& graph = compressed.graph;
  std::vector<idx_t> starts(graph.starts.begin(), graph.starts.end()),
      neighbours(graph.columns.begin(), graph.columns.end()), weights(graph.order()),
      order(graph.order()), places(graph.order());
  std::adjacent_difference(compressed.members.starts.begin() + 1, compressed.members.starts.end(),
                           weights.begin());
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_COMPRESS] = 0;
  options[METIS_OPTION_PFACTOR] = 200;  // leaves out rows of 20 times the mean length

  // METIS seeds and draws from the C library's random numbers, which belong to the caller.
  static std::mutex turn;
  const std::lock_guard lock(turn);
  alignas(int) std::array<char, 128> own_numbers{};
  char* const callers_numbers = initstate(1, own_numbers.data(), own_numbers.size());
  idx_t count = graph.order();
  const int status = METIS_NodeND(&count, starts.data(), neighbours.data(), weights.data(),
                                  options.data(), order.data(), places.data());
  setstate(callers_numbers);
  if (status != METIS_OK)
    throw OutOfMemory("there is not enough memory for METIS to order the matrix");

  PricedOrder found{{order.begin(), order.end()}, 0};
  for (const double below : EliminationTree(graph, found.groups).below)
    found.products += below * (below + 1) / 2;
  return found;
}

}  // namespace

FillOrder order_of(const Pattern& graph, Ordering wanted, double cores, bool needs_bushy_tree) {
  const CompressedGraph compressed(graph);
  const auto vertices = static_cast<double>(compressed.graph.order()),
             edges = static_cast<double>(compressed.graph.columns.size());
  const auto expanded = [&](Ordering method, const std::vector<int>& groups) {
    FillOrder order{method, {}};
    for (const int group : groups) {
      for (const int vertex : compressed.members[group]) order.vertices.push_back(vertex);
    }
    return order;
  };
  if (edges == 0) {
    std::vector<int> groups(compressed.graph.order());
    std::iota(groups.begin(), groups.end(), 0);
    return expanded(wanted == Ordering::automatic ? Ordering::minimum_degree : wanted, groups);
  }
  if (wanted == Ordering::nested_dissection ||
      (wanted == Ordering::automatic && needs_bushy_tree && vertices > 2000))
    return expanded(Ordering::nested_dissection, nested_dissection(compressed).groups);

  const PricedOrder quick = minimum_degree(compressed.graph);
  // In multiplications of a factorization, of which a dissection usually saves half.
  const double price = cores * (6e4 * vertices + 3e3 * edges),
               saving = quick.products * std::pow(graph.order() / vertices, 3) / 2;
  if (wanted == Ordering::automatic && saving > price) {
    const PricedOrder dissected = nested_dissection(compressed);
    if (dissected.products < quick.products)
      return expanded(Ordering::nested_dissection, dissected.groups);
  }
  return expanded(Ordering::minimum_degree, quick.groups);
}

}  // namespace lytikos
