#pragma once

#include <lytikos/io/inversion_file.hpp>

#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

/// What `invert` writes. Each file is replaced whole. All calls are collective.
class InversionFiles {
 public:
  /// Refuses a path that cannot be written.
  InversionFiles(const Communicator& world, const Options& options);

  /// Returns the state to go on from, which is empty if there is none or with --overwrite. It
  /// refuses the state of another run. The last of the `settings` may differ with --resume.
  InversionState start(const Options& options, const HelmholtzRun& run,
                       io::InversionSettings settings);
  void add_step(const InversionState& state) const;
  /// The gradient of a run that failed goes under another name, as g.failed.npy for g.npy.
  void finish(const InversionResult& result) const;

 private:
  void write_views(const InversionState& state) const;
  /// In the shape of the model's file, and complex if that is, or if the absorption is unknown.
  void write_parts(const io::OutputFile& file, const std::vector<double>& real,
                   const std::vector<double>& imaginary) const;

  std::optional<io::OutputFile> model_, state_, gradient_, history_, plot_;
  const HelmholtzRun* run_ = nullptr;
  io::InversionSettings settings_;
  std::vector<double> start_;
  bool is_complex_ = false;
};

}  // namespace lytikos::drivers
