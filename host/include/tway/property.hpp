// Checks that a test passes for the values of an arbitrary: its default first, then cases that
// cover the boundary classes of its independent picks, then random ones, and no case twice. A
// failure is shrunk, and thrown as a `TestFailure` with a key that replays it. docs/properties.md
// is the guide.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "tway/arbitrary.hpp"
#include "tway/error.hpp"
#include "tway/testing/report.hpp"

namespace tway {

struct CheckOptions {
  /// The most cases to run after the defaults. The variable TWAY_REPS scales it.
  std::int64_t reps = 1'000;
  /// Covering cases rise to this strength, as far as half of the reps allow. 0 leaves all to
  /// chance.
  int strength = 4;
  std::uint64_t seed = 1;
  std::size_t max_picks = kDefaultMaxPicks;
  /// The most calls of the test to spend on shrinking.
  std::uint64_t max_shrinks = 10'000;
  /// Ties replay keys to this name, in place of the file and line of the call.
  std::string name{};
  /// A replay key: its case is the only one. So that it is not left in, the check then always
  /// fails. The variable TWAY_REPLAY does the same, but lets the case pass.
  std::string replay{};
};

/// How often a condition was false and true.
struct Tally {
  std::uint64_t no = 0;
  std::uint64_t yes = 0;
};

struct CheckSummary {
  std::uint64_t cases = 0;
  std::uint64_t covering_cases = 0;
  int strength = 0;        ///< the highest whose covering cases were all tried
  bool exhausted = false;  ///< every case there is was run
  std::map<std::string, Tally, std::less<>> sometimes{};
};

namespace detail::picks {
class Observations;
}

/// A test may take this as its last parameter.
class Trial {
 public:
  /// For the runner. Either may be null.
  Trial(detail::picks::Observations* observations, std::vector<std::string>* log)
      : observations_(observations), log_(log) {}

  /// The check fails at its end unless the condition was both true and false under this key.
  bool sometimes(std::string_view key, bool condition);

  /// The check fails at its end unless the condition held about this often in the random cases, or
  /// exactly this often if all cases were run.
  bool odds(std::string_view key, double probability, bool condition);

  /// Adds a line to the report if this case is the one reported, and otherwise costs nothing.
  template <class... Parts>
  void log(const Parts&... parts) {
    if (log_ != nullptr) log_->push_back((text_of(parts) + ... + std::string()));
  }

  /// Fails the case, but lets the test go on.
  template <class... Parts>
  void fail(const Parts&... parts) {
    log(parts...);
    if (!error_) error_ = (text_of(parts) + ... + std::string());
  }

  /// The first message given to `fail`.
  [[nodiscard]] const std::optional<std::string>& error() const { return error_; }

 private:
  template <class T>
  static std::string text_of(const T& part) {
    if constexpr (std::convertible_to<const T&, std::string_view>) {
      return std::string(std::string_view(part));
    } else {
      return tway::show(part);
    }
  }

  detail::picks::Observations* observations_;
  std::vector<std::string>* log_;
  std::optional<std::string> error_;
};

namespace detail::picks {

/// Each entry builds a value into one place, where the others find it.
struct Property {
  std::vector<Builder> entries;
  std::function<bool(Trial&)> passes;
  std::function<std::string()> show;
  std::size_t parts = 0;  ///< if the value is a tuple
};

CheckSummary run(const Property& property, const CheckOptions& options,
                 const std::source_location& where);

template <class T>
inline constexpr std::size_t kParts = 0;
template <class... Ts>
inline constexpr std::size_t kParts<std::tuple<Ts...>> = sizeof...(Ts);

template <class F, class... Args>
bool passes(F& test, Trial& trial, Args&&... args) {
  const auto judge = [&](auto&... more) {
    if constexpr (std::is_void_v<decltype(test(std::forward<Args>(args)..., more...))>) {
      test(std::forward<Args>(args)..., more...);
      return true;
    } else {
      return static_cast<bool>(test(std::forward<Args>(args)..., more...));
    }
  };
  if constexpr (std::is_invocable_v<F&, Args...>) {
    return judge();
  } else if constexpr (std::is_invocable_v<F&, Args..., Trial&>) {
    return judge(trial);
  } else {
    static_assert(sizeof(F) == 0, "tway: the test cannot take this arbitrary's values");
  }
}

template <class F, class T>
inline constexpr bool kTakesParts = false;
template <class F, class... Ts>
inline constexpr bool kTakesParts<F, std::tuple<Ts...>> =
    std::disjunction_v<std::is_invocable<F&, Ts...>, std::is_invocable<F&, Ts..., Trial&>>;

}  // namespace detail::picks

/// A list for `check`, of plain values and generators: `examples<int>(7, 8, integers(0, 2))`.
template <class T, class... Entries>
std::vector<Arbitrary<T>> examples(const Entries&... entries) {
  const auto entry_of = []<class Entry>(const Entry& entry) -> Arbitrary<T> {
    if constexpr (Generator<Entry>) {
      return entry;
    } else {
      return Arbitrary<T>([value = T(entry)](Picker& /*pick*/) { return value; }, 1);
    }
  };
  return {entry_of(entries)...};
}

/// Runs each entry's default in order, and then cases of entries chosen at random. The test takes a
/// value, or the parts of a tuple, and fails by throwing, returning false or calling `Trial::fail`.
template <class T, class F>
CheckSummary check(const std::vector<Arbitrary<T>>& entries, F&& test,
                   const CheckOptions& options = {},
                   const std::source_location& where = std::source_location::current()) {
  std::optional<T> value;
  detail::picks::Property property{.entries = {},
                                   .passes =
                                       [&](Trial& trial) {
                                         const auto call = [&]<class... Args>(Args&&... args) {
                                           return detail::picks::passes(
                                               test, trial, std::forward<Args>(args)...);
                                         };
                                         if constexpr (detail::picks::kTakesParts<F, T>) {
                                           return std::apply(call, std::move(*value));
                                         } else {
                                           return call(std::move(*value));
                                         }
                                       },
                                   .show = [&] { return tway::show(*value); },
                                   .parts = detail::picks::kParts<T>};
  for (const Arbitrary<T>& entry : entries)
    property.entries.emplace_back([&](Picker& pick) { value.emplace(pick(entry)); });
  return detail::picks::run(property, options, where);
}

template <Generator G, class F>
CheckSummary check(const G& generator, F&& test, const CheckOptions& options = {},
                   const std::source_location& where = std::source_location::current()) {
  return tway::check(std::vector{tway::arbitrary(generator)}, test, options, where);
}

}  // namespace tway
