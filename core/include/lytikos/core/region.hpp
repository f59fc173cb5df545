#pragma once

#include <string>

namespace lytikos {

/// Names a scope for Kokkos Tools, and for a listener if there is one.
class Region {
 public:
  /// Hears of a region when it opens, and again when it closes.
  using Listener = void (*)(const std::string& name, bool opens);

  explicit Region(std::string name);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  /// For the regions that open from now on. Null stands for none.
  static void set_listener(Listener listener);

 private:
  std::string name_;
  Listener listener_;
};

}  // namespace lytikos
