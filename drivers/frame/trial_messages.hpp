#pragma once

#include <lytikos/comm/communicator.hpp>

namespace lytikos::drivers {

/// Sends short and long buffers of the default backend's memory round a ring, and sums them.
/// Returns whether all came right on every rank. An MPI that cannot take them may crash instead.
bool trial_messages_arrive(const Communicator& comm);

/// The ranks of the job. If MPI is to be given device memory, that is tried first: a crash gets a
/// message, and wrong data the staged path, unless the user insisted.
Communicator with_working_transport(const std::string& program, TransportOptions options);

}  // namespace lytikos::drivers
