#pragma once

#include <functional>
#include <string>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/io/matrix_market.hpp>

namespace lytikos::io {

/// The extensions of Harwell-Boeing and Rutherford-Boeing files.
inline const std::vector<std::string> boeing_extensions{".rb",  ".hb",  ".rua", ".rsa", ".rra",
                                                        ".rza", ".cua", ".csa", ".cha", ".cra",
                                                        ".cza", ".pua", ".psa", ".pra"};

/// Reads a file that lists a matrix's entries on rank 0, one batch at a time. The extension `.npz`
/// selects SciPy's format, one of `boeing_extensions` selects those, and any other Matrix Market.
class MarketReader {
 public:
  /// Reads only the header, and shares it with all ranks. Throws `InvalidArgument` if the file
  /// cannot be read, is a pipe, or has a malformed header. The call is collective.
  MarketReader(Communicator comm, std::string path);

  const MarketHeader& header() const { return header_; }

  /// Reads the file from its start, and calls `visit` with each batch of entries. All ranks call
  /// `visit` equally often, so it may communicate, but only rank 0 gets any entries. Throws
  /// `InvalidArgument` if the file is malformed or its header has changed. The call is collective.
  void stream(const std::function<void(const std::vector<MarketEntry>&)>& visit) const;
  /// Returns the `EntryParser::warning` of the last `stream`, on every rank. It is empty if there
  /// was none.
  const std::string& warning() const { return warning_; }

 private:
  Communicator comm_;
  std::string path_;
  MarketHeader header_;
  mutable std::string warning_;
};

}  // namespace lytikos::io
