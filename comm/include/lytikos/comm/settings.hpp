// How the settings of a communicator are spelt.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/setting.hpp>

namespace lytikos {

inline const ChoiceSetting<Path> transport_setting{
    {"transport", "Transport", "Give MPI the data itself, or a copy on the host"},
    {{"auto", Path::automatic}, {"direct", Path::direct}, {"staged", Path::staged}}};

inline const ChoiceSetting<SumAlgorithm> sum_setting{
    {"algorithm", "", "auto leaves short arrays to MPI"},
    {{"auto", SumAlgorithm::automatic},
     {"schedule", SumAlgorithm::schedule},
     {"mpi", SumAlgorithm::mpi}}};

inline const Setting machine_setting{
    "machine", "Machine", "The file that `lytikos tune` wrote (default: $LYTIKOS_MACHINE)"};

}  // namespace lytikos
