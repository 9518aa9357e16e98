// The link between a running job and its caller: the clock, cancellation, progress and memory.
#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string_view>

#include "tway/generate.hpp"

namespace tway {

/// Thrown through the engine when the job is cancelled or out of time.
struct Interrupted : std::exception {
  explicit Interrupted(Result::Stop why) : stop(why) {}
  Result::Stop stop;
};

/// The least of what the kernel, the container and the shell's limit allow.
double free_bytes();

class Monitor {
 public:
  /// The options must outlive the monitor.
  explicit Monitor(const Options& options) : options_(options) {}

  [[nodiscard]] double seconds() const;

  /// Tells the caller how things stand, if that is due. Throws `Interrupted`.
  void poll();
  void report(Progress::Phase phase, double fraction, std::size_t rows);

  /// The bytes that the job may take, given that it would like `wanted`.
  double memory(double wanted);
  /// The share of a given limit that the scan may have as working memory.
  [[nodiscard]] std::optional<double> space_bytes() const {
    return options_.memory ? std::optional(static_cast<double>(*options_.memory) / 4)
                           : std::nullopt;
  }
  [[nodiscard]] bool fits(double bytes) { return bytes <= memory(bytes); }
  /// Throws `Error` unless `bytes` fit. `what` is the subject of "needs".
  void require(double bytes, std::string_view what);

 private:
  const Options& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Progress progress_;
  double next_report_ = 0;
  std::optional<double> free_bytes_;
};

}  // namespace tway
