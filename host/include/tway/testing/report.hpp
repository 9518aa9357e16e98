// How every part of the testing library reports a failing case, and finds it again.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tway {

/// Names one case of one check. It holds choices, never values, so it stays short.
struct ReplayKey {
  /// Each kind gives `numbers` its own meaning. A new meaning needs a new letter, so that stored
  /// keys keep working.
  enum class Kind : char { kFactory = 'f', kPicks = 'p', kEvents = 'e', kTree = 't' };

  Kind kind = Kind::kFactory;
  std::uint16_t subject = 0;  ///< tells the checks of a program apart; see `subject_of`
  std::vector<std::uint64_t> numbers{};

  bool operator==(const ReplayKey&) const = default;
};

/// Letters, digits, `-` and `_` only.
std::string to_string(const ReplayKey& key);
/// Takes the key with or without `TWAY_REPLAY=`. Throws `Error` if it is malformed or mistyped.
ReplayKey parse_replay_key(std::string_view text);

/// A hash of the check's name or, if it has none, of its file's name and its line.
std::uint16_t subject_of(std::string_view name, const std::source_location& where);

/// The key that a check is to replay: `given` if there is one, or else the variable TWAY_REPLAY if
/// that is for this kind and subject. Throws `Error` if either is malformed, or `given` is of
/// another kind.
std::optional<ReplayKey> key_to_replay(ReplayKey::Kind kind, std::uint16_t subject,
                                       std::string_view given);

/// A value in words, with what it is the value of.
struct Shown {
  std::string name;
  std::string value;
  bool operator==(const Shown&) const = default;
};

struct Failure {
  std::string message;          ///< what went wrong
  std::uint64_t cases = 0;      ///< run so far, the first failing one included
  std::vector<Shown> values{};  ///< the failing case, shrunk where that applies
  /// The fewest of its values that cause the failure, where they are known.
  std::vector<Shown> cause{};
  std::vector<std::string> notes{};  ///< lines of a log or a trace
  std::string key{};
  std::exception_ptr thrown{};  ///< by the user's test, if it did throw
};

/// Several lines, the last of which is `TWAY_REPLAY=KEY` if there is a key.
std::string to_string(const Failure& failure);

/// `what()` is the whole report, so any test framework shows it.
class TestFailure : public std::runtime_error {
 public:
  explicit TestFailure(Failure failure);
  [[nodiscard]] const Failure& failure() const { return failure_; }

 private:
  Failure failure_;
};

/// The message of an exception of any type.
std::string message_of(const std::exception_ptr& thrown);

}  // namespace tway
