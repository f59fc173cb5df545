#pragma once

#include <stdexcept>
#include <string>

namespace lytikos {

/// The base class of all exceptions that Lytikos throws. A collective call throws the same
/// exception on every rank.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reports misuse: a bad argument or input file, or arguments that differ between ranks.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// Reports that an allocation failed, or that a task would need more memory than is free.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Reports that a call stopped because `TransportOptions::interrupted` returned true.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

/// Throws `InvalidArgument` with the message `complaint` unless `condition` holds. It throws on
/// this rank alone.
inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw InvalidArgument(complaint);
}

/// Returns a number of bytes as text for a message, such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace lytikos
