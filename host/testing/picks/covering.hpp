// Cases that cover the boundary classes of an arbitrary's independent picks.
//
// A pick's address is its path through the nested arbitraries. A few values are built to find the
// addresses that every case has; those are the parameters of a model, and their classes are its
// values. The rows of a covering array at strength 2 come first, then the rows that extend it to
// strength 3, and so on while the budget lasts.
#pragma once

#include <cstdint>
#include <vector>

#include "testing/picks/source.hpp"
#include "tway/array.hpp"

namespace tway::detail::picks {

class Covering : public Source {
 public:
  Covering(int max_strength, std::uint64_t max_cases, Random& random)
      : max_strength_(max_strength), cases_left_(max_cases), random_(random) {}

  /// Moves on to the next row, which this source then follows. False if there is none.
  bool next_row(const Builder& build, Picker& picker);

  /// The highest strength whose rows have all been given.
  [[nodiscard]] int strength_reached() const {
    return next_row_ == rows_.size() ? strength_ : previous_strength_;
  }

  void start_case() override;
  std::uint64_t answer(const Request& request, bool must_end) override;
  void enter() override;
  void leave() noexcept override;

 private:
  struct Slot {
    std::uint64_t address = 0;
    int classes = 0;
    int shift = 0;  ///< from values to classes, so that each seed pairs them anew
  };

  std::uint64_t next_address();
  Slot* slot_at(std::uint64_t address);
  void find_slots(const Builder& build, Picker& picker);
  [[nodiscard]] bool can_afford(int strength) const;
  bool raise_strength();

  int max_strength_;
  std::uint64_t cases_left_;
  Random& random_;

  std::vector<std::uint64_t> path_;  ///< the last address given out at each depth
  std::vector<Slot> slots_;          ///< in order of address
  std::vector<Slot> met_;            ///< while finding slots: those of the case in hand
  bool has_slots_ = false;

  int strength_ = 0;
  int previous_strength_ = 0;
  Array rows_;
  std::size_t next_row_ = 0;  ///< the engine puts the rows that cover most first
  Row row_;
};

}  // namespace tway::detail::picks
