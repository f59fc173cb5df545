#pragma once

#include <lytikos/io/model_file.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// The files of speeds or indices, densities, Q and absorptions that the options name.
class MaterialFiles {
 public:
  /// Refuses files of different shapes. A run that `has_gathers` reads other SEG-Y too. Collective.
  MaterialFiles(const Communicator& world, const Options& options, bool has_gathers);

  const std::vector<Index>& shape() const { return speed_->shape(); }
  bool holds_indices() const { return holds_indices_; }
  bool holds_complex() const { return speed_->holds_complex(); }
  /// What `read` allocates.
  double bytes_of(Range planes) const;
  Material read(Range planes) const;

 private:
  bool holds_indices_;
  std::unique_ptr<io::ModelFile> speed_, density_, quality_, absorption_;
  double uniform_quality_ = 0, uniform_absorption_ = 0;
  std::optional<AbsorptionLaw> law_;
};

}  // namespace lytikos::drivers
