#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>
#include <indicators/progress_bar.hpp>
#include <sstream>
#include <string_view>
#include <utility>

#include "cli/console.hpp"

namespace tway::cli {
namespace {

constexpr std::array<std::string_view, 3> kPhaseNames = {"preparing", "growing", "shrinking"};
constexpr std::string_view kEraseRestOfLine = "\033[K";
constexpr double kQuietSeconds = 0.25;  // a bar that only flashes by is noise

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Drawn into a string, because the library would fit its line to standard output's width.
std::string bar(double fraction) {
  // The library throws if the environment names a locale that is not installed.
  static const bool kHasLocale = std::setlocale(LC_ALL, "") != nullptr;
  if (!kHasLocale) return "";
  namespace option = indicators::option;
  std::ostringstream drawing;
  indicators::ProgressBar(option::BarWidth{24}, option::End{"] "}, option::Stream{drawing})
      .set_progress(static_cast<std::size_t>(fraction * 100));
  const std::string line = drawing.str();
  const std::size_t start = line.find('[');
  return line.substr(start, line.find("] ") + 2 - start);
}

}  // namespace

bool ProgressBar::available() {
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) == 1 && (terminal == nullptr || terminal != std::string("dumb"));
}

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) write_to_stderr(fmt::format("\r{}", kEraseRestOfLine));
}

void ProgressBar::show(const Progress& progress) {
  show(kPhaseNames.at(static_cast<std::size_t>(progress.phase)), progress.fraction,
       progress.seconds, progress.rows == 0 ? "" : "  " + counted(progress.rows, "row"));
}

void ProgressBar::show(std::string_view label, double fraction, double seconds,
                       const std::string& status) {
  if (label != label_) {
    label_ = label;
    first_fraction_ = fraction;
    first_seconds_ = seconds;
  }
  if (seconds < kQuietSeconds) return;
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string line =
      fmt::format("{:<9} {}{:3.0f}%{}", label, bar(fraction), fraction * 100, status);
  const double done = fraction - first_fraction_;
  const double spent = seconds - first_seconds_;
  if (done > 0 && spent >= kQuietSeconds) {
    const double left = spent * (1 - fraction) / done;
    line += fmt::format("  about {} left", duration_text(std::max(left, 1.0)));
  }
  write_to_stderr(fmt::format("\r{}{}", line.substr(0, terminal_width() - 1), kEraseRestOfLine));
  drawn_ = true;
}

}  // namespace tway::cli
