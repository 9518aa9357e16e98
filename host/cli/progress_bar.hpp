#pragma once

#include <string>

#include "tway/generate.hpp"

namespace tway::cli {

/// One line on standard error, redrawn in place and erased at the end.
class ProgressBar {
 public:
  /// Whether standard error is a terminal that can redraw a line.
  static bool available();

  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  [[nodiscard]] std::string status(const Progress& progress) const;

  Progress phase_start_;
  bool drawn_ = false;
};

}  // namespace tway::cli
