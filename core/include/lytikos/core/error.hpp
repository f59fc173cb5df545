#pragma once

#include <stdexcept>
#include <string>

namespace lytikos {

/// The base of all that Lytikos throws. A collective call throws the same on every rank.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Misuse: a bad argument, or arguments that differ between ranks.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A call was asked to stop: see TransportOptions::interrupted.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw InvalidArgument(complaint);
}

/// "1.5 GiB", for messages.
std::string format_bytes(double bytes);

}  // namespace lytikos
