#include "drivers/frame/crash_guard.hpp"

#include <atomic>

#include <unistd.h>

namespace lytikos::drivers {
namespace {

std::atomic<const CrashGuard::LastWords*> unspoken = nullptr;

void speak_and_exit(int) {
  const CrashGuard::LastWords* words = unspoken.exchange(nullptr);
  while (words == nullptr) pause();  // another thread is at it
  const auto say = [](int file, const std::string& text) {
    return write(file, text.data(), text.size());
  };
  say(STDERR_FILENO, words->on_error);
  say(STDOUT_FILENO, words->on_output);
  sleep(1);  // the launcher ends all ranks when the first one goes
  _exit(words->exit_status);
}

}  // namespace

CrashGuard::CrashGuard(LastWords words) : words_(std::move(words)) {
  unspoken = &words_;
  struct sigaction action {};
  action.sa_handler = speak_and_exit;
  sigfillset(&action.sa_mask);
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &before_[i]);
}

CrashGuard::~CrashGuard() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
}

}  // namespace lytikos::drivers
