// A factor file as the one rank that opens it sees it. A call that fails throws InvalidArgument.
#pragma once

#include <memory>

#include <lytikos/io/factor_file.hpp>

namespace lytikos::io {

/// Rows are in the file's scalar type, one after the other.
class FactorStore {
 public:
  FactorStore() = default;
  FactorStore(const FactorStore&) = delete;
  FactorStore& operator=(const FactorStore&) = delete;
  virtual ~FactorStore() = default;

  virtual const FactorSummary& summary() const = 0;
  /// It checks them against their checksums.
  virtual void read_rows(Range rows, void* entries) const = 0;
  virtual void write_rows(Range rows, const void* entries) = 0;
  /// Adds the summary to a new file, once it has all rows.
  virtual void finish() = 0;
};

// These exist only in a build with HDF5. Messages call the new file `name`.
std::unique_ptr<FactorStore> open_factor_store(const std::string& path);
std::unique_ptr<FactorStore> create_factor_store(const std::string& path, const std::string& name,
                                                 FactorSummary summary);

}  // namespace lytikos::io
