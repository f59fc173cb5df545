#pragma once

#include <vector>

#include <lytikos/comm/transport.hpp>

namespace lytikos {

/// Each rank gives values on the planes that it has `held`, of `size` entries each. It gets, on the
/// planes that it `wanted`, the sum of what all ranks gave there. Collective.
template <class Value>
std::vector<Value> add_planes(const Communicator& comm, Index size,
                              const std::vector<Value>& values, Range held, Range wanted) {
  const auto common = [](Range a, Range b) {
    const Index begin = larger(a.begin, b.begin);
    return Range{begin, larger(begin, smaller(a.end, b.end))};
  };
  const std::vector<std::array<Range, 2>> all = comm.all_gather(std::array{held, wanted});
  std::vector<std::vector<Value>> terms(comm.size());
  std::vector<Buffer> outgoing(comm.size()), incoming(comm.size());
  std::vector<Value> sums;
  comm.collectively([&] {
    require(static_cast<Index>(values.size()) == larger<Index>(held.size(), 0) * size,
            "there must be a value for each node of this rank's planes of the model");
    sums.resize(larger<Index>(wanted.size(), 0) * size);
    for (int rank = 0; rank < comm.size(); ++rank) {
      const Range sent = common(held, all[rank][1]);
      if (!sent.empty())
        outgoing[rank] = {&values[(sent.begin - held.begin) * size], sent.size() * size};
      terms[rank].resize(common(all[rank][0], wanted).size() * size);
      incoming[rank] = {terms[rank].data(), static_cast<Index>(terms[rank].size())};
    }
  });
  const HostExecution host;
  Transport<HostExecution>(comm).exchange(host, comm, outgoing, incoming).wait();
  host.fence();
  for (int rank = 0; rank < comm.size(); ++rank) {
    Index at = (common(all[rank][0], wanted).begin - wanted.begin) * size;
    for (const Value& term : terms[rank]) sums[at++] += term;
  }
  return sums;
}

}  // namespace lytikos
