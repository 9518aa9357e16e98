#include "engine/monitor.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace tway {
namespace {

constexpr double kReportSeconds = 0.05;
// A job this small is not worth the time that it takes to ask the system.
constexpr double kAlwaysFreeBytes = 32 << 20;

std::string in_units(double bytes) {
  for (const char* unit : {"bytes", "KB", "MB", "GB", "TB"}) {
    if (bytes < 1000) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.3g} PB", bytes);
}

}  // namespace

double free_bytes() {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (double kilobytes = 0; word == "MemAvailable:" && meminfo >> kilobytes)
      bytes = kilobytes * 1024;
  }
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

double Monitor::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Monitor::poll() {
  progress_.seconds = seconds();
  if (options_.on_progress && progress_.seconds >= next_report_) {
    next_report_ = progress_.seconds + kReportSeconds;
    options_.on_progress(progress_);
  }
  if (options_.cancel != nullptr && *options_.cancel) throw Interrupted(Result::Stop::kCancelled);
  if (options_.seconds && progress_.seconds >= *options_.seconds) {
    throw Interrupted(Result::Stop::kOutOfTime);
  }
}

void Monitor::report(Progress::Phase phase, double fraction, std::size_t rows) {
  if (phase != progress_.phase) next_report_ = 0;
  progress_ = {.phase = phase, .fraction = std::clamp(fraction, 0.0, 1.0), .rows = rows};
  poll();
}

double Monitor::memory(double wanted) {
  if (options_.memory) return static_cast<double>(*options_.memory);
  if (wanted <= kAlwaysFreeBytes) return kAlwaysFreeBytes;
  if (!free_bytes_) free_bytes_ = free_bytes();
  return *free_bytes_;
}

void Monitor::require(double bytes, std::string_view what) {
  if (fits(bytes)) return;
  throw Error(Error::Kind::kTooLarge,
              fmt::format("{} needs about {} of memory, but {} is {}", what, in_units(bytes),
                          in_units(memory(bytes)), options_.memory ? "allowed" : "free"));
}

}  // namespace tway
