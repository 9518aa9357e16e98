#include "constraints/pair_closure.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <map>

#include "constraints/closure.hpp"

namespace tway {
namespace {

/// A bit for each literal of the group, or for each value of one column.
using Bits = boost::dynamic_bitset<>;

// The matrix then takes 8 MB.
constexpr std::size_t kMostLiterals = 8192;

template <class Visit>
void for_each_bit(const Bits& bits, const Visit& visit) {
  for (std::size_t at = bits.find_first(); at != Bits::npos; at = bits.find_next(at)) visit(at);
}

class PairClosure {
 public:
  PairClosure(const Layout& layout, std::span<const int> columns, std::int64_t& budget)
      : layout_(layout), budget_(budget) {
    for (const int column : columns) {
      columns_.push_back({.begin = literals_.size(), .size = std::size_t(layout.size(column))});
      for (Literal literal = layout.first(column); literal < layout.end(column); ++literal)
        literals_.push_back(literal);
    }
  }

  std::optional<std::vector<Tuple>> run(std::span<const Tuple> given) {
    if (literals_.size() > kMostLiterals || !spend(4 * literals_.size())) return std::nullopt;
    load(given);
    for (bool changed = true; changed && budget_ >= 0;) {
      changed = false;
      for (const Stretch column : columns_) changed |= pass_through(column);
    }
    const auto is_safe = [&](Stretch column) { return !may_be_emptied(column); };
    if (budget_ < 0 || !std::ranges::all_of(columns_, is_safe)) return std::nullopt;
    return forbidden();
  }

 private:
  struct Stretch {
    std::size_t begin, size;
  };
  /// The literals that leave a column the same values.
  struct Kind {
    Bits values, members, friends;
  };

  /// For so many operations on a row of the matrix. False once the budget is spent.
  bool spend(std::size_t rows) {
    budget_ -= static_cast<std::int64_t>(rows * (4 + literals_.size() / 128));
    return budget_ >= 0;
  }

  void separate(std::size_t a, std::size_t b) { friends_[a][b] = friends_[b][a] = false; }

  void load(std::span<const Tuple> given) {
    friends_.assign(literals_.size(), ~Bits(literals_.size()));
    for (const auto [begin, size] : columns_) {
      for (std::size_t at = begin; at < begin + size; ++at) friends_[at].reset(begin, size).set(at);
    }
    const auto place = [&](Literal literal) {
      return static_cast<std::size_t>(std::ranges::lower_bound(literals_, literal) -
                                      literals_.begin());
    };
    for (const Tuple& tuple : given) {
      if (tuple.size() == 2) separate(place(tuple[0]), place(tuple[1]));
      for (std::size_t other = 0; tuple.size() == 1 && other < literals_.size(); ++other)
        separate(place(tuple[0]), other);
    }
  }

  [[nodiscard]] bool is_alive(std::size_t at) const { return friends_[at][at]; }

  /// The literals of other columns that exclude a living value of this one, or all if it has none.
  Bits narrowing(Stretch column) {
    Bits found(literals_.size());
    bool has_values = false;
    for (std::size_t value = column.begin; value < column.begin + column.size; ++value) {
      if (is_alive(value)) found |= ~friends_[value];
      has_values |= is_alive(value);
    }
    spend(2 * column.size);
    return (has_values ? found : ~found).reset(column.begin, column.size);
  }

  /// Two literals that leave the column no value cannot share a row. True if that is news.
  bool pass_through(Stretch column) {
    bool changed = false;
    Bits strangers;
    for_each_bit(narrowing(column), [&](std::size_t at) {
      if (!is_alive(at) || !spend(1 + column.size / 64)) return;
      strangers = friends_[at];
      for (std::size_t value = column.begin; value < column.begin + column.size; ++value) {
        if (!friends_[at][value]) continue;
        spend(1);
        strangers -= friends_[value];
        if (strangers.none()) return;
      }
      for_each_bit(strangers, [&](std::size_t other) { separate(at, other); });
      changed = true;
    });
    return changed;
  }

  /// Whether three or more literals that may share a row pair by pair could leave the column no
  /// value. Treating each kind as one literal can only err towards true.
  bool may_be_emptied(Stretch column) {
    const auto values_for = [&](const auto& is_left) {
      Bits values(column.size);
      for (std::size_t value = 0; value < column.size; ++value)
        values[value] = is_left(column.begin + value);
      return values;
    };
    const Bits none(literals_.size());
    std::map<Bits, std::size_t> places;
    std::vector<Kind> kinds;
    for_each_bit(narrowing(column), [&](std::size_t at) {
      if (!is_alive(at) || !spend(2 + column.size / 4)) return;
      const Bits values = values_for([&](std::size_t value) { return friends_[at].test(value); });
      const auto [place, is_new] = places.emplace(values, kinds.size());
      if (is_new) kinds.push_back({.values = values, .members = none, .friends = none});
      kinds[place->second].members.set(at);
      kinds[place->second].friends |= friends_[at];
    });
    // Where the sets of values are nested, this order visits each chain of them once.
    std::ranges::stable_sort(kinds, {}, [](const Kind& kind) { return kind.values.count(); });
    return can_empty(values_for([&](std::size_t value) { return is_alive(value); }), ~none, kinds);
  }

  bool can_empty(const Bits& values, Bits open, const std::vector<Kind>& kinds) {
    if (values.none() || !spend(2 + kinds.size())) return true;
    const std::size_t value = values.find_first();
    for (const Kind& kind : kinds) {
      if (kind.values[value] || !kind.members.intersects(open)) continue;
      if (can_empty(values & kind.values, open & kind.friends, kinds)) return true;
      open -= kind.members;
    }
    return false;
  }

  std::optional<std::vector<Tuple>> forbidden() {
    std::vector<Tuple> tuples;
    for (std::size_t a = 0; a < literals_.size() && budget_ >= 0; ++a) {
      const std::size_t before = tuples.size();
      if (!is_alive(a)) tuples.push_back({literals_[a]});
      for_each_bit(~friends_[a], [&](std::size_t b) {
        if (a < b && is_alive(a) && is_alive(b) &&
            layout_.column_of(literals_[a]) != layout_.column_of(literals_[b])) {
          tuples.push_back({literals_[a], literals_[b]});
        }
      });
      budget_ -= Closure::kStepsPerTuple * static_cast<std::int64_t>(tuples.size() - before);
    }
    return budget_ < 0 ? std::nullopt : std::optional(std::move(tuples));
  }

  const Layout& layout_;
  std::int64_t& budget_;
  std::vector<Literal> literals_;  ///< rising
  std::vector<Stretch> columns_;
  /// For each literal, those that may share a row with it. A dead one has none, not even itself.
  std::vector<Bits> friends_;
};

}  // namespace

std::optional<std::vector<Tuple>> close_pairs(const Layout& layout, std::span<const Tuple> given,
                                              std::span<const int> columns, std::int64_t& budget) {
  const auto is_short = [](const Tuple& tuple) { return tuple.size() == 1 || tuple.size() == 2; };
  if (!std::ranges::all_of(given, is_short)) return std::nullopt;
  return PairClosure(layout, columns, budget).run(given);
}

}  // namespace tway
