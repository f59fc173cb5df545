#pragma once

#include <string>

namespace lytikos {

/// Marks a named profiling region for Kokkos Tools, from the object's construction to its
/// destruction. The region is also reported to the `Listener`, if one is set.
class Region {
 public:
  /// A callback that is called with `opens` true when a region starts, and false when it ends.
  using Listener = void (*)(const std::string& name, bool opens);

  explicit Region(std::string name);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  /// Sets the process's listener for all regions that start from now on. Null removes it.
  static void set_listener(Listener listener);

 private:
  std::string name_;
  Listener listener_;
};

}  // namespace lytikos
