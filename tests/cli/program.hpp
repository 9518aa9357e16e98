// Runs the real program, in a scratch folder.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/formats/scratch.hpp"

namespace tway::test {

using Words = std::vector<std::string>;

struct Finished {
  int status = 0;  ///< the exit status, or minus the signal that ended it
  std::string out;
  std::string err;
};

struct Launch {
  std::string input{};
  /// Runs in the child, after its streams are in place.
  std::function<void()> prepare{};
  Words launcher{};  ///< a command that starts the program
};

class Process {
 public:
  Process(const Scratch& folder, const Words& words, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;
  Finished wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

/// A pseudo-terminal, for the program's standard error.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  /// For `Launch::prepare`.
  void attach() const;
  /// Reads until `text` has appeared or the program has gone, and returns all that was shown.
  const std::string& read_until(const std::string& text);

 private:
  int descriptor_;
  std::string shown_;
};

/// A Catch2 fixture.
class Program : public Scratch {
 public:
  Finished tway(const Words& words, const Launch& launch = {}) {
    return Process(*this, words, launch).wait();
  }

  /// Columns p1 to p3 of 2, 3 and 2 values, where p1=0 and p2=1 may not meet.
  void write_small_model() const {
    write("small.model", "2\n3\n2 3 2\n");
    write("small.constraints", "1\n2\n- 0 - 3\n");
  }
};

}  // namespace tway::test
