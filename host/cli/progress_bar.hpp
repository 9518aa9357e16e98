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
  ~ProgressBar() { erase(); }

  void show(const Progress& progress);
  /// A new label starts a new estimate of the time left.
  void show(std::string_view label, double fraction, double seconds, const std::string& status);
  void erase();

 private:
  std::string label_;
  double first_fraction_ = 0, first_seconds_ = 0;
  bool drawn_ = false;
};

}  // namespace tway::cli
