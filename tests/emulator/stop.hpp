// How the emulator ends a program that did something wrong, or something that it cannot emulate.
#pragma once

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace lytikos::emulator {

inline void warn(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "CUDA emulator: %s\n", message.c_str());
}

[[noreturn]] inline void stop(const std::string& cause) {
  warn(cause);
  // MPI would print the host's stack, which tells nothing of work that was queued long before.
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace lytikos::emulator
