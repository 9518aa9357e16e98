#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <new>
#include <span>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/pict.hpp"
#include "cli/signals.hpp"

namespace tway::cli {
namespace {

Exit exit_for(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::kBadInput:
    case Error::Kind::kNoValidRow:
      return Exit::kBadInput;
    case Error::Kind::kTooLarge:
    case Error::Kind::kInterrupted:
    case Error::Kind::kDevice:
      return Exit::kNoResult;
  }
  return Exit::kBug;
}

/// Memory can also run out where nothing may be thrown, as while a JSON document is destroyed.
void report_fatal_lack_of_memory() {
  static const std::terminate_handler kUsual = std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::bad_alloc&) {
      write_to_stderr("tway: out of memory\n");
      std::_Exit(static_cast<int>(Exit::kNoResult));
    } catch (...) {
      kUsual();
    }
    kUsual();
  });
}

Exit run(const std::filesystem::path& program, std::span<const char* const> words) {
  report_write_signals_as_errors();
  report_fatal_lack_of_memory();
  try {
    // PICT's statuses pass through as they are.
    if (program.stem() == "pict") return static_cast<Exit>(run_pict(words));
    if (!words.empty() && std::string_view(words.front()) == "pict") {
      return static_cast<Exit>(run_pict(words.subspan(1)));
    }
    const std::optional<Arguments> arguments = parse_arguments(words);
    return arguments ? arguments->command(*arguments) : Exit::kDone;
  } catch (const Error& error) {
    say(error.what());
    return exit_for(error.kind());
  } catch (const std::bad_alloc&) {
    write_to_stderr("tway: out of memory\n");
    return Exit::kNoResult;
  } catch (const std::exception& error) {
    say(fmt::format("internal error: {}", error.what()));
    return Exit::kBug;
  }
}

}  // namespace
}  // namespace tway::cli

int main(int argc, char** argv) {
  return static_cast<int>(
      tway::cli::run(argc > 0 ? argv[0] : "", {argv + std::min(argc, 1), argv + argc}));
}
