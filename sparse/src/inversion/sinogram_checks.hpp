#pragma once

#include <lytikos/sparse/tomography.hpp>

namespace lytikos {

/// Throws InvalidArgument for input that is invalid, hardly meant, or differs between ranks.
/// Collective.
void check_tomography(const Communicator& comm, const Sinogram& sinogram,
                      const Microscope& microscope, const TomographyOptions& options);

/// Gives a result its warnings, or the status `not_converged`. Collective.
void judge_tomogram(const Communicator& comm, const Sinogram& sinogram,
                    const Microscope& microscope, const TomographyOptions& options,
                    Tomogram& result);

}  // namespace lytikos
