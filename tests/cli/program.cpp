#include "tests/cli/program.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace tway::test {
namespace {

constexpr int kCannotStart = 127;

void redirect(int stream, const std::string& path, int flags) {
  const int file = ::open(path.c_str(), flags, 0600);
  if (file < 0 || ::dup2(file, stream) < 0) ::_exit(kCannotStart);
  ::close(file);
}

}  // namespace

Process::Process(const Scratch& folder, const Words& words, const Launch& launch) {
  streams_.write("in", launch.input);
  Words command = launch.launcher;
  command.emplace_back(TWAY_PROGRAM);
  command.insert(command.end(), words.begin(), words.end());
  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();

  id_ = ::fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (id_ > 0) return;
  redirect(STDIN_FILENO, streams_.path("in"), O_RDONLY);
  redirect(STDOUT_FILENO, streams_.path("out"), O_WRONLY | O_CREAT);
  redirect(STDERR_FILENO, streams_.path("err"), O_WRONLY | O_CREAT);
  if (::chdir(folder.folder().c_str()) != 0) ::_exit(kCannotStart);
  if (launch.prepare) launch.prepare();
  ::execv(argv[0], argv.data());
  ::_exit(kCannotStart);
}

Process::~Process() {
  if (id_ <= 0) return;
  send(SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
  if (id_ > 0) ::kill(id_, signal);
}

Finished Process::wait() {
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          .out = streams_.read("out"),
          .err = streams_.read("err")};
}

Terminal::Terminal() : descriptor_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  if (descriptor_ < 0 || ::grantpt(descriptor_) != 0 || ::unlockpt(descriptor_) != 0) {
    throw std::system_error(errno, std::generic_category(), "pseudo-terminal");
  }
}

Terminal::~Terminal() { ::close(descriptor_); }

void Terminal::attach() const {
  redirect(STDERR_FILENO, ::ptsname(descriptor_), O_WRONLY | O_NOCTTY);
  ::setenv("TERM", "xterm", 1);
}

const std::string& Terminal::read_until(const std::string& text) {
  std::array<char, 4096> block{};
  while (shown_.find(text) == std::string::npos) {
    const ssize_t got = ::read(descriptor_, block.data(), block.size());
    if (got <= 0) break;
    shown_.append(block.data(), static_cast<std::size_t>(got));
  }
  return shown_;
}

}  // namespace tway::test
