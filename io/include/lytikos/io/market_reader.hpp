#pragma once

#include <functional>
#include <string>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/io/matrix_market.hpp>

namespace lytikos::io {

/// A Matrix Market file, which rank 0 reads a batch of entries at a time. All calls are collective.
class MarketReader {
 public:
  /// Reads the header alone.
  MarketReader(Communicator comm, std::string path);

  const MarketHeader& header() const { return header_; }

  /// Calls visit(batch) equally often on all ranks, with an empty batch on all but the first.
  void stream(const std::function<void(const std::vector<MarketEntry>&)>& visit) const;
  /// What MarketParser warned of in the last stream, on every rank.
  const std::string& warning() const { return warning_; }

 private:
  Communicator comm_;
  std::string path_;
  MarketHeader header_;
  mutable std::string warning_;
};

}  // namespace lytikos::io
