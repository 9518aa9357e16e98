// Greedy ordering: the next row is the one that holds the most tuples which no earlier row does.
// The work is bounded, by sampling both the rows of a tall array and the column sets of a wide one.
#include <algorithm>
#include <utility>

#include "generate/steps.hpp"
#include "generate/tuple_table.hpp"

namespace tway {
namespace {

// Rows times column sets. At about 25 ns each, ordering stays within a millisecond.
constexpr std::size_t kMostEntries = 32'768;
constexpr std::size_t kMostRows = 2'048;
constexpr int kNone = -1;

/// For each sampled column set, the rows that share a tuple are linked in a ring.
class Rings {
 public:
  explicit Rings(int rows) : rows_(rows), gains_(rows) {}

  void add(std::span<const int> first_holders) {
    next_.resize(next_.size() + rows_, kNone);
    int* const next = &next_[next_.size() - rows_];
    for (int row = 0; row < rows_; ++row) {
      const int first = first_holders[row];
      if (first == TupleTable::kUnwanted) continue;
      next[row] = first == row ? row : next[first];
      next[first] = row;
      ++gains_[row];
    }
  }

  [[nodiscard]] int sets() const { return static_cast<int>(next_.size()) / rows_; }
  /// The tuples of a row that are not yet covered.
  [[nodiscard]] int gain(int row) const { return gains_[row]; }

  void cover(int row) {
    for (std::size_t set = 0; set < next_.size(); set += rows_) {
      for (int holder = row; next_[set + holder] != kNone;) {
        --gains_[holder];
        holder = std::exchange(next_[set + holder], kNone);
      }
    }
  }

 private:
  int rows_;
  std::vector<int> next_, gains_;
};

Rings sample_tuples(const Model& plain, const Array& whole_rows) {
  const std::vector<Term> goal = goal_of(plain);
  const std::size_t most_sets = kMostEntries / whole_rows.size();
  double all_sets = 0;
  for (const Term& term : goal) all_sets += count_column_sets(term);
  const double share = static_cast<double>(most_sets) / all_sets;

  Rings rings(static_cast<int>(whole_rows.size()));
  TupleTable table(plain, whole_rows);
  kernels::Random random(0);
  double sets_so_far = 0;
  for (const Term& term : goal) {
    table.select(term);
    const auto add = [&](ColumnSet columns) { rings.add(table.first_holders(columns)); };
    if (share >= 1) {
      for_each_column_set(term, add);
      continue;
    }
    sets_so_far += count_column_sets(term);
    while (rings.sets() < sets_so_far * share) add(random_column_set(term, random));
  }
  return rings;
}

/// The rows from `fixed` on, best first. Gains only fall, so a row waits in the bucket of its last
/// known gain, and moves down when that turns out to be stale.
std::vector<int> greedy_order(Rings rings, int fixed, int rows) {
  for (int row = 0; row < fixed; ++row) rings.cover(row);
  std::vector<int> order;
  std::vector<int> top(rings.sets() + 1, kNone);
  std::vector<int> below(rows);
  const auto put = [&](int row) { below[row] = std::exchange(top[rings.gain(row)], row); };
  for (int row = rows - 1; row >= fixed; --row) put(row);
  for (int gain = rings.sets(); gain >= 0; --gain) {
    while (top[gain] != kNone) {
      const int row = std::exchange(top[gain], below[top[gain]]);
      if (rings.gain(row) < gain) {
        put(row);
        continue;
      }
      rings.cover(row);
      order.push_back(row);
    }
  }
  return order;
}

/// Swaps `count` rows from all over the array into the places from `first` on.
void gather_sample(Array& rows, std::size_t first, std::size_t count) {
  kernels::Random random(0);
  for (std::size_t row = first; row < first + count; ++row) {
    const std::size_t other = row + random.below(static_cast<int>(rows.size() - row));
    std::ranges::swap_ranges(rows.edit(row), rows.edit(other));
  }
}

}  // namespace

void order_rows(const Model& plain, Array& rows) {
  const std::size_t required = plain.required.size();
  if (rows.size() < required + 2) return;
  const std::size_t fixed = std::min(required, kMostRows / 2);
  const std::size_t movable = std::min(rows.size() - required, kMostRows - fixed);
  if (required + movable < rows.size()) gather_sample(rows, required, movable);

  Array sample;
  for (std::size_t row = required - fixed; row < required + movable; ++row) {
    // Any value will do in a free cell, for working out the hidden columns.
    std::vector<Value> filled(rows[row].begin(), rows[row].end());
    std::ranges::replace(filled, kUnset, 0);
    std::vector<Value> whole = with_hidden_columns(plain, filled);
    std::ranges::copy(rows[row], whole.begin());
    sample.push_back(whole);
  }
  std::size_t place = required;
  for (const int row : greedy_order(sample_tuples(plain, sample), static_cast<int>(fixed),
                                    static_cast<int>(sample.size()))) {
    std::ranges::copy(sample[row].first(rows.width()), rows.edit(place++).begin());
  }
}

}  // namespace tway
