#include "sparse/src/direct/analysis/analysis.hpp"

#include <algorithm>
#include <cmath>

#include <lytikos/comm/memory_check.hpp>

#include "sparse/src/direct/analysis/branches.hpp"

namespace lytikos {
namespace {

/// Returns the lists of all ranks, one after another, on rank 0.
template <class Item>
std::vector<Item> gathered(const Communicator& comm, std::vector<Item> own) {
  const Shares shares(comm.all_gather(static_cast<Index>(own.size())));
  comm.collectively([&] { own.resize(comm.rank() == 0 ? shares.total() : own.size()); });
  Transport<HostExecution> transport(comm);
  for (int rank = 1; rank < comm.size(); ++rank) {
    const Range part = shares.of(rank);
    if (comm.rank() == rank) transport.send({}, comm, {own.data(), part.size()}, 0).wait();
    if (comm.rank() == 0)
      transport.receive({}, comm, {own.data() + part.begin, part.size()}, rank).wait();
  }
  return comm.rank() == 0 ? std::move(own) : std::vector<Item>();
}

template <class Item>
void share_from_first(const Communicator& comm, std::vector<Item>& list, Index length) {
  comm.collectively([&] { list.resize(length); });
  comm.broadcast(list.data(), length * Index{sizeof(Item)}, 0);
}

Pattern whole_pattern(const Communicator& comm, Pattern own) {
  std::adjacent_difference(own.starts.begin(), own.starts.end(), own.starts.begin());
  if (comm.rank() > 0) own.starts.erase(own.starts.begin());
  Pattern whole{gathered(comm, std::move(own.starts)), gathered(comm, std::move(own.columns))};
  std::partial_sum(whole.starts.begin(), whole.starts.end(), whole.starts.begin());
  return whole;
}

/// Returns |aᵢᵢ| of all rows, on all ranks.
std::vector<double> whole_diagonal(const Communicator& comm, const OwnRows& own) {
  std::vector<double> diagonal;
  comm.collectively([&] { diagonal.resize(own.order); });
  for (int i = 0; i < own.pattern.order(); ++i) {
    for (int at = own.pattern.starts[i]; at < own.pattern.starts[i + 1]; ++at) {
      if (own.pattern.columns[at] == own.rows.begin + i)
        diagonal[own.rows.begin + i] = own.moduli[at];
    }
  }
  comm.sum(diagonal.data(), own.order);
  return diagonal;
}

/// Whether a diagonal entry is zero, or any entry exceeds ten times √|aᵢᵢ aⱼⱼ|. No entry of a
/// definite matrix exceeds that root itself.
bool has_weak_diagonal(const OwnRows& own, std::vector<double> roots) {
  for (double& root : roots) root = std::sqrt(root);
  for (int i = 0; i < own.pattern.order(); ++i) {
    const double limit = 10 * roots[own.rows.begin + i];
    if (limit == 0) return true;
    for (int at = own.pattern.starts[i]; at < own.pattern.starts[i + 1]; ++at) {
      if (own.moduli[at] > limit * roots[own.pattern.columns[at]]) return true;
    }
  }
  return false;
}

std::vector<float> logarithms_of(const std::vector<double>& moduli) {
  std::vector<float> logarithms(moduli.size());
  std::transform(moduli.begin(), moduli.end(), logarithms.begin(),
                 [](double size) { return static_cast<float>(std::log2(size)); });
  return logarithms;
}

}  // namespace

Analysis::Analysis(const Communicator& comm, OwnRows own, const AnalysisOptions& options)
    : symmetry(options.symmetry), comm_(comm), clusters_(options.clusters) {
  const double entries = comm.sum(static_cast<double>(own.moduli.size()));
  if (larger<double>(2 * entries, own.order) >= INT32_MAX)
    throw OutOfMemory("the direct method takes fewer than 2^30 entries and 2^31 rows");
  const double bytes = 32 * entries + 150.0 * own.order;
  if (bytes > bytes_worth_asking_for)
    require_memory(comm, {comm.rank() == 0 ? bytes : 20.0 * own.order});

  const std::vector<double> diagonal = whole_diagonal(comm, own);
  const bool is_weak = comm.any(has_weak_diagonal(own, diagonal));
  clusters_ = clusters_ && !is_weak;  // whose pairs of pivots must stay together
  std::vector<float> sizes;
  comm.collectively([&] { sizes = logarithms_of(is_weak ? own.moduli : std::vector<double>()); });
  own.moduli = std::vector<double>();
  sizes = gathered(comm, std::move(sizes));
  Pattern pattern = whole_pattern(comm, std::move(own.pattern));
  const double cores = comm.sum(static_cast<double>(options.threads));
  const bool needs_bushy_tree = comm.any(options.device) || comm.size() > 2;
  comm.collectively([&] {
    if (comm.rank() > 0) return;
    const std::vector<float> on_diagonal = logarithms_of(diagonal);
    std::optional<PivotOrder> chosen =
        is_weak ? PivotOrder::for_weak_diagonal(pattern, sizes, on_diagonal, symmetry.sides == 1)
                : PivotOrder::by_diagonal(on_diagonal);
    sizes = std::vector<float>();
    is_singular = !chosen;
    if (is_singular) return;
    pivots_ = std::move(*chosen);
    pattern = graph_of(std::move(pattern), pivots_.unknowns_of_rows);
    pivots_.set_order(order_of(pattern, options.ordering, cores, needs_bushy_tree));
    ordering = pivots_.order.method;
    row_exponents = pivots_.row_exponents;
    column_exponents = pivots_.column_exponents;
  });
  is_singular = comm.any(is_singular);
  if (is_singular) return;
  comm.broadcast(&ordering, sizeof ordering, 0);
  share_from_first(comm, row_exponents, own.order);
  share_from_first(comm, column_exponents, own.order);
  find_fronts(pattern);
}

void Analysis::delay(OwnRows own, const std::vector<int>& slots) {
  std::vector<int> unknowns = slots;
  for (int& slot : unknowns) slot += static_cast<int>(kept.of(comm_.rank()).begin);
  unknowns = gathered(comm_, std::move(unknowns));
  Pattern pattern = whole_pattern(comm_, std::move(own.pattern));
  comm_.collectively([&] {
    if (comm_.rank() > 0) return;
    const std::vector<int> by_positions = inverse_of(column_positions);
    for (int& position : unknowns) position = by_positions[position];
    pivots_.delay(unknowns);
    delayed = pivots_.delayed;
    pattern = graph_of(std::move(pattern), pivots_.unknowns_of_rows);
  });
  comm_.broadcast(&delayed, sizeof delayed, 0);
  find_fronts(pattern);
}

void Analysis::find_fronts(const Pattern& graph) {
  std::vector<Index> counts, lengths(comm_.size());
  RankBuckets<int, HostExecution> messages{{}, Shares(lengths)};
  comm_.collectively([&] {
    if (comm_.rank() > 0) return;
    const std::vector<int>& order = pivots_.order.vertices;
    SupernodeTree tree(EliminationTree(graph, order), pivots_.pairs(), graph.order() - delayed);
    tree.deal_to(comm_.size(), delayed > 0);
    Branches branches(graph, order, tree, comm_.size(), clusters_);
    counts = branches.counts;
    column_positions = std::move(branches.positions);
    row_positions = pivots_.unknowns_of_rows;
    for (int& unknown : row_positions) unknown = column_positions[unknown];
    for (int rank = 0; rank < comm_.size(); ++rank) lengths[rank] = branches.messages[rank].size();
    messages.shares = Shares(lengths);
    messages.items = allocate<int, HostExecution>("lytikos::branches", messages.shares.total());
    int* end = messages.items.data();
    for (const std::vector<int>& message : branches.messages)
      end = std::copy(message.begin(), message.end(), end);
  });
  share_from_first(comm_, counts, comm_.size());
  kept = Shares(counts);
  share_from_first(comm_, row_positions, kept.total());
  share_from_first(comm_, column_positions, kept.total());
  messages = deliver(HostExecution(), comm_, messages);
  comm_.collectively([&] {
    branch = read_branch(messages.items.data(), messages.shares.total(),
                         static_cast<int>(kept.of(comm_.rank()).begin));
  });
}

}  // namespace lytikos
