#include <utility>

#include <Kokkos_Core.hpp>

#include <lytikos/core/region.hpp>

namespace lytikos {
namespace {

Region::Listener current_listener = nullptr;

}  // namespace

Region::Region(std::string name) : name_(std::move(name)), listener_(current_listener) {
  Kokkos::Profiling::pushRegion(name_);
  if (listener_ != nullptr) listener_(name_, true);
}

Region::~Region() {
  if (listener_ != nullptr) listener_(name_, false);
  Kokkos::Profiling::popRegion();
}

void Region::set_listener(Listener listener) { current_listener = listener; }

}  // namespace lytikos
