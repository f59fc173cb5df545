#include "drivers/frame/progress.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include <lytikos/core/compat/device.hpp>

namespace lytikos::drivers {
namespace {

std::string parent_of(const std::string& process) {
  std::ifstream status("/proc/" + process + "/status");
  std::string word;
  while (status >> word && word != "PPid:") continue;
  status >> word;
  return word;
}

/// mpirun gives a rank a pipe, which leads to its own standard error. MPICH has a proxy between.
bool errors_reach_terminal() {
  const bool under_mpich = std::getenv("MPI_LOCALRANKID") != nullptr;
  if (!under_mpich && std::getenv("OMPI_COMM_WORLD_RANK") == nullptr)
    return isatty(STDERR_FILENO) != 0;
  const std::string parent = std::to_string(getppid());
  std::error_code unknown;
  const std::string launchers = std::filesystem::read_symlink(
      "/proc/" + (under_mpich ? parent_of(parent) : parent) + "/fd/2", unknown);
  return launchers.rfind("/dev/pts/", 0) == 0 || launchers.rfind("/dev/tty", 0) == 0;
}

}  // namespace

ProgressLine::ProgressLine(const Communicator& world, const Options& options, std::string activity)
    : activity_(std::move(activity)),
      visible_(world.rank() == 0 && !options.flag("json") && errors_reach_terminal()),
      start_(wall_time()),
      last_shown_(start_) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

ProgressCallback ProgressLine::callback() {
  return [this](double share) { show(share); };
}

void ProgressLine::show(double share) {
  constexpr double seconds_between_lines = 0.2;
  const double now = wall_time();
  if (!visible_ || now < last_shown_ + seconds_between_lines || !(share > 0)) return;
  last_shown_ = now;
  shown_ = true;
  share = std::min(share, 1.0);
  const double left = std::ceil((now - start_) * (1 - share) / share);
  std::fprintf(stderr, "\r%s: %.0f%%, %.0f:%02.0f left\033[K", activity_.c_str(),
               std::floor(100 * share), std::floor(left / 60), std::fmod(left, 60));
}

}  // namespace lytikos::drivers
