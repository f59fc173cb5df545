// Hosts may have private folders, or stale copies of a file. All calls are collective.
#pragma once

#include <string>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

/// Throws InvalidArgument, naming both hosts, if some ranks see `path` and others do not. The
/// message starts with `refusal`, and calls the path `what`.
void require_seen_by_all(const Communicator& comm, const std::string& path,
                         const std::string& refusal, const std::string& what);

/// The same for a path that rank 0 opens alone, so that other ranks need not see it.
void require_seen_by_first(const Communicator& comm, const std::string& path,
                           const std::string& refusal, const std::string& what);

/// Throws InvalidArgument, naming the hosts, unless all ranks see the same file. It compares the
/// sizes, and all of a file of up to 16 MiB. Of a longer one it compares 4,096 blocks of 4 KiB.
void require_same_file(const Communicator& comm, const std::string& path);

}  // namespace lytikos::io
