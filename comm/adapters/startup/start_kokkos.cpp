#include "comm/adapters/startup/start_kokkos.hpp"

#include <algorithm>
#include <cstdlib>

#include <lytikos/core/compat/device.hpp>

#include "comm/src/launcher.hpp"

namespace lytikos {
namespace {

bool user_chose_device(const std::vector<std::string>& arguments) {
  const auto variables = {"KOKKOS_DEVICE_ID", "KOKKOS_NUM_DEVICES", "KOKKOS_RAND_DEVICES",
                          "KOKKOS_VISIBLE_DEVICES", "KOKKOS_MAP_DEVICE_ID_BY"};
  const auto has_flag = [&](const char* start) {
    return std::any_of(arguments.begin(), arguments.end(),
                       [&](const std::string& word) { return word.rfind(start, 0) == 0; });
  };
  return std::any_of(variables.begin(), variables.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; }) ||
         has_flag("--kokkos-device") || has_flag("--kokkos-num-devices") ||
         has_flag("--kokkos-map-device");
}

}  // namespace

std::vector<std::string> with_device(std::vector<std::string> arguments, int node_rank,
                                     int devices) {
  if (devices > 0 && !user_chose_device(arguments)) {
    arguments.push_back("--kokkos-device-id=" + std::to_string(node_rank % devices));
  }
  return arguments;
}

std::vector<std::string> start_kokkos(const Communicator& world,
                                      std::vector<std::string> arguments) {
  arguments = with_device(arguments, place_on_node(world).rank, visible_device_count());
  // Kokkos prints its warnings on standard output, which is the program's.
  if (std::getenv("KOKKOS_DISABLE_WARNINGS") == nullptr) {
    arguments.emplace_back("--kokkos-disable-warnings");
  }
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  auto count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);
  world.collectively([&] {
    if (!Kokkos::is_initialized()) Kokkos::initialize(count, pointers.data());
  });
  return {pointers.begin() + 1, pointers.begin() + count};
}

}  // namespace lytikos
