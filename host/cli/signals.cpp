#include "cli/signals.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace tway::cli {
namespace {

std::atomic<bool> cancelled{false};
std::atomic<std::int64_t> first_signal_ms{0};

// One interruption can arrive twice: timeout(1) signals the process and then its group.
constexpr std::int64_t kEchoMs = 1000;

void on_interrupt(int signal) {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = (now.tv_sec * 1000) + (now.tv_nsec / 1'000'000);
  cancelled = true;
  std::int64_t first_ms = 0;
  if (first_signal_ms.compare_exchange_strong(first_ms, now_ms)) return;
  if (now_ms - first_ms < kEchoMs) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void report_write_signals_as_errors() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

const std::atomic<bool>& cancel_on_interrupt() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  return cancelled;
}

}  // namespace tway::cli
