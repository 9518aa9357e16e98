#include "cli/batch/workers.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "cli/batch/perform.hpp"
#include "cli/signals.hpp"

namespace tway::cli {

Workers::~Workers() {
  for (const Running& running : running_) {
    ::kill(running.process, SIGKILL);
    ::waitpid(running.process, nullptr, 0);
    ::close(running.pipe);
  }
}

void Workers::start(std::size_t ticket, const BatchJob& job, const Share& share) {
  std::array<int, 2> ends{};
  const pid_t parent = ::getpid();
  const pid_t process = ::pipe(ends.data()) == 0 ? ::fork() : -1;
  if (process < 0) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("cannot start another process: {}", std::strerror(errno)));
  }
  if (process == 0) {
    // A job that outlived a killed batch would write to the folder of the next.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(1);
    folder_.release();
    const std::string answer = to_json(job, perform(job, folder_, base_, share));
    ::_exit(::write(ends[1], answer.data(), answer.size()) == std::ssize(answer) ? 0 : 1);
  }
  ::close(ends[1]);
  running_.push_back({.ticket = ticket, .job = job, .process = process, .pipe = ends[0]});
}

std::optional<Workers::Finished> Workers::wait(int milliseconds) {
  if (cancel_on_interrupt() && !std::exchange(has_interrupted_, true)) {
    for (const Running& running : running_) ::kill(running.process, SIGTERM);
  }
  std::vector<pollfd> pipes;
  for (const Running& running : running_)
    pipes.push_back({.fd = running.pipe, .events = POLLIN, .revents = 0});
  ::poll(pipes.data(), pipes.size(), milliseconds);
  for (std::size_t at = 0; at < pipes.size(); ++at) {
    if (pipes[at].revents == 0) continue;
    std::array<char, 4096> block{};
    if (const ssize_t size = ::read(pipes[at].fd, block.data(), block.size()); size > 0) {
      running_[at].answer.append(block.data(), size);
      continue;
    }
    const Running ended = std::move(running_[at]);
    running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(at));
    return collect(ended);
  }
  return std::nullopt;
}

Workers::Finished Workers::collect(const Running& running) {
  ::close(running.pipe);
  int status = 0;
  ::waitpid(running.process, &status, 0);
  if (auto answer = from_json(running.answer))
    return {.ticket = running.ticket, .record = std::move(answer->second)};
  const std::string how = WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status))
                                              : fmt::format("status {}", WEXITSTATUS(status));
  return {.ticket = running.ticket,
          .record = {.error = cancel_on_interrupt() ? "" : "its process ended early: " + how}};
}

}  // namespace tway::cli
