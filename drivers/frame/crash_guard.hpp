#pragma once

#include <array>
#include <csignal>
#include <string>

namespace lytikos::drivers {

/// While one lives, a process that crashes, or is ended because another rank did, has last words.
/// There can be one at a time.
class CrashGuard {
 public:
  struct LastWords {
    std::string on_error;
    std::string on_output;
    int exit_status;
  };

  explicit CrashGuard(LastWords words);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM};

  LastWords words_;
  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace lytikos::drivers
