#pragma once

#include <lytikos/io/model_file.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// The files of speeds or indices, densities and Q that the options name.
class MaterialFiles {
 public:
  /// Refuses files of different shapes. Collective.
  MaterialFiles(const Communicator& world, const Options& options);

  const std::vector<Index>& shape() const { return speed_->shape(); }
  bool holds_indices() const { return holds_indices_; }
  /// What `read` allocates.
  double bytes_of(Range planes) const;
  Material read(Range planes) const;

 private:
  bool holds_indices_;
  std::unique_ptr<io::ModelFile> speed_, density_, quality_;
  double uniform_quality_ = 0;
};

}  // namespace lytikos::drivers
