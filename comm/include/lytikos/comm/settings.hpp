// The names and help texts of a communicator's settings.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/setting.hpp>

namespace lytikos {

/// The setting for `TransportOptions::path`.
inline const ChoiceSetting<Path> transport_setting{
    {"transport", "Transport", "Give MPI the data itself, or a copy on the host"},
    {{"auto", Path::automatic}, {"direct", Path::direct}, {"staged", Path::staged}}};

/// The setting for `TransportOptions::sum`.
inline const ChoiceSetting<SumAlgorithm> sum_setting{
    {"algorithm", "", "auto leaves short arrays to MPI"},
    {{"auto", SumAlgorithm::automatic},
     {"schedule", SumAlgorithm::schedule},
     {"mpi", SumAlgorithm::mpi}}};

/// The setting that names the file for `TransportOptions::machine`.
inline const Setting machine_setting{
    "machine", "Machine", "The file that `lytikos tune` wrote (default: $LYTIKOS_MACHINE)"};

}  // namespace lytikos
