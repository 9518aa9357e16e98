// Minimal forbidden tuples: if every value of a column is ruled out by some tuple, the rest of
// those tuples together is forbidden too. Once nothing more follows, a partial row can be completed
// exactly when it holds none. One pass over the columns is enough (Tison, 1967).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

class Closure {
 public:
  /// Making a tuple costs about as much as this many signature tests.
  static constexpr std::int64_t kStepsPerTuple = 40;

  explicit Closure(const Layout& layout);

  /// The minimal forbidden tuples that follow from `given`, which are over `columns`; or nothing,
  /// if that takes more than `budget` steps. Takes the steps off `budget`. No column may be used
  /// twice.
  std::optional<std::vector<Tuple>> close(std::span<const Tuple> given,
                                          std::span<const int> columns, std::int64_t& budget);

 private:
  /// A tuple with a bit for each literal modulo 64, which settles most subset tests.
  struct Signed {
    explicit Signed(Tuple literals);
    [[nodiscard]] bool within(const Signed& other) const;
    kernels::Word signature = 0;
    Tuple tuple;
  };
  struct Entry {
    kernels::Word signature;
    int index;
  };

  bool implied(const Signed& tuple);
  void add(Signed tuple);
  void resolve(int column);
  std::vector<Signed> extend(const std::vector<Signed>& rests, Literal literal);

  const Layout& layout_;
  std::vector<Signed> tuples_;
  std::vector<bool> minimal_;
  std::vector<std::vector<Entry>> starting_with_, holding_;
  bool contradictory_ = false;
  std::int64_t budget_ = 0;
};

}  // namespace tway
