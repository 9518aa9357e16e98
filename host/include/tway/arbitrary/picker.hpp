// A pick is a whole number from 0 to some limit, and 0 is always the simplest. An arbitrary is a
// function from picks to a value, so defaults, replay, coverage and shrinking all work on picks and
// never look at a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "tway/testing/report.hpp"

namespace tway {

using Picks = std::vector<std::uint64_t>;

/// After this many picks in one case, each further one is 0. That is what ends a recursion.
inline constexpr std::size_t kDefaultMaxPicks = 10'000;

class Picker;

namespace detail::picks {

class Source;
class Spread;

/// Asks for a pick. All but `max` affects only random drawing and the boundary classes.
struct Request {
  enum class Shape : std::uint8_t { kChoice, kNumber, kLength };

  std::uint64_t max = 0;
  Shape shape = Shape::kChoice;
  std::uint64_t other_end = 0;     ///< for numbers of both signs, the end that `max` is not
  const Spread* spread = nullptr;  ///< takes the place of the shape
};

/// Builds a value, which it keeps or drops.
using Builder = std::function<void(Picker&)>;

/// Filters give up after this many refusals in a row.
inline constexpr std::size_t kMaxRefusals = 1'000;

}  // namespace detail::picks

/// Where a value under construction gets all its randomness.
class Picker {
 public:
  /// For the library's runners, which give it a source with each case.
  explicit Picker(std::size_t max_picks = kDefaultMaxPicks) : max_picks_(max_picks) {}

  /// A value of an arbitrary or a factory.
  template <class G>
  auto operator()(const G& generator) {
    const Part part(*this);
    return arbitrary(generator).build(*this);
  }

  /// One of 0 to `count` - 1.
  std::size_t below(std::size_t count);

  /// Drops the case under construction. Other picks are tried in its place.
  [[noreturn]] static void reject();

  /// All that have been made for this case.
  [[nodiscard]] const Picks& picks() const { return picks_; }

  // The rest is for the library's own arbitraries and runners.

  std::uint64_t pick(const detail::picks::Request& request);

  /// Draws until `accepts` does. Refused values leave no picks behind.
  template <class G, class Accepts>
  auto first_accepted(const G& generator, const Accepts& accepts, std::size_t tries) {
    const std::size_t start = picks_.size();
    std::optional<typename G::value_type> value;
    for (; tries > 0 && !accepts(std::as_const(value.emplace((*this)(generator)))); --tries)
      take_back(start);
    if (tries == 0) value.reset();
    return value;
  }

  /// Reports that `first_accepted` found nothing.
  [[noreturn]] void give_up() const;
  /// Changes an earlier pick to the one that would have led here.
  void amend(std::size_t position, std::uint64_t pick) { picks_[position] = pick; }
  void start_case(detail::picks::Source& source);

  /// Where named arbitraries note their values. It is set only for a report.
  std::vector<Shown>* named_values = nullptr;

 private:
  /// Tells the source which picks belong together.
  class Part {
   public:
    explicit Part(Picker& picker) : picker_(picker) {
      if (picker.tracks_parts_ || picker.depth_ > kDeep) picker.enter();
      ++picker.depth_;
    }
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part() {
      --picker_.depth_;
      if (picker_.tracks_parts_) picker_.leave();
    }

   private:
    Picker& picker_;
  };

  /// Past this depth of nested arbitraries every pick is 0, and twice as deep is an error. A level
  /// takes a few KiB of stack in a build with sanitizers.
  static constexpr int kDeep = 500;

  void enter();
  void leave() noexcept;
  void take_back(std::size_t start);
  [[nodiscard]] bool is_past_limits() const;

  detail::picks::Source* source_ = nullptr;
  bool tracks_parts_ = false;
  std::size_t max_picks_;
  Picks picks_;
  int depth_ = 0;
  std::size_t grace_until_ = 0;  ///< picks before this one are free even past the limits
};

namespace detail::picks {

/// The picks of the default value. Throws `Error` if there is no value at all.
Picks simplest_picks(const Builder& build);

/// Throws `Error` unless the builder takes exactly these picks. Returns its named values.
std::vector<Shown> build_exactly(const Builder& build, const Picks& picks);

void build_at_random(const Builder& build, std::uint64_t seed);

// These three throw `Error` for a definition that is of no use. They do nothing while a value or a
// recursion is being built, where they might never end.
void require_a_value(const Builder& build);
void require_enough_accepted(const std::function<bool(Picker&)>& build_and_judge);
void require_round_trip(const std::function<Picks(Picker&)>& build_and_unpick);

/// While one exists, definitions on this thread are not tried out.
class Untried {
 public:
  Untried();
  Untried(const Untried&) = delete;
  Untried& operator=(const Untried&) = delete;
  ~Untried();
};

/// Throws `Error`.
[[noreturn]] void refuse_definition(const char* reason);

}  // namespace detail::picks
}  // namespace tway
