// The streams are moved at the level of file descriptors, so that printf, write and the tests' own
// child processes are all kept off the front end's link.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "tway/error.hpp"
#include "tway/test_tree/runners.hpp"

namespace tway {
namespace {

using File = std::shared_ptr<std::FILE>;

void require(bool done) {
  if (done) return;
  throw Error(Error::Kind::kBadInput,
              "cannot take the standard streams: " + std::generic_category().message(errno));
}

File own(std::FILE* file) {
  require(file != nullptr);
  return {file, [](std::FILE* open) { std::fclose(open); }};
}

/// Gives `descriptor` a private name that no child inherits, and puts `substitute` in its place.
File take(int descriptor, const char* mode, int substitute) {
  File file = own(fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), mode));
  require(dup2(substitute, descriptor) >= 0);
  return file;
}

std::optional<std::string> read_line(std::FILE* file) {
  std::string line;
  for (int c = std::getc(file); c != '\n'; c = std::getc(file)) {
    if (c != EOF) {
      // One byte past the limit is enough to have the line refused.
      if (line.size() <= kTreeCommandLimit) line += static_cast<char>(c);
    } else if (std::ferror(file) != 0 && errno == EINTR) {
      std::clearerr(file);
    } else {
      return line.empty() ? std::nullopt : std::optional(line);
    }
  }
  return line;
}

}  // namespace

TreeChannel take_standard_streams() {
  const File nothing = own(std::fopen("/dev/null", "r"));
  const File in = take(STDIN_FILENO, "r", fileno(nothing.get()));
  // Nothing is flushed first: what is still in stdout's buffer belongs on standard error too.
  const File out = take(STDOUT_FILENO, "w", STDERR_FILENO);
  // A lost front end must not kill the process before its environments have cleaned up. Children
  // would inherit SIG_IGN, but not a handler.
  std::signal(SIGPIPE, [](int) {});
  return {.read = [in] { return read_line(in.get()); },
          .write =
              [out](const std::string& line) {
                return std::fprintf(out.get(), "%s\n", line.c_str()) >= 0 &&
                       std::fflush(out.get()) == 0;
              }};
}

}  // namespace tway
