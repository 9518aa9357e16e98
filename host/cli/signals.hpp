#pragma once

#include <atomic>

namespace tway::cli {

/// Makes a closed pipe or a file size limit a write error, in place of a silent death.
void report_write_signals_as_errors();

/// From now on Ctrl-C and SIGTERM set the flag. Another one, a second or more later, ends the
/// process.
const std::atomic<bool>& cancel_on_interrupt();

}  // namespace tway::cli
