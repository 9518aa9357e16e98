#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tway {

/// A place in a user's file. Lines and columns count from 1; 0 and "" mean unknown.
struct Location {
  std::string file{};
  int line = 0;
  int column = 0;
};

/// "file:line:column", with the unknown parts left out.
std::string to_string(const Location& location);

/// Every failure that is not a bug in tway. `what()` starts with the location, if there is one.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    kBadInput,     ///< a malformed model, array or option
    kNoValidRow,   ///< the constraints contradict each other
    kTooLarge,     ///< the job is past a limit, or does not fit in the memory allowed
    kInterrupted,  ///< cancelled or out of time before there was a result
    kDevice,       ///< the device asked for is missing or has failed
  };

  Error(Kind kind, const std::string& message, const Location& location = {});

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace tway
