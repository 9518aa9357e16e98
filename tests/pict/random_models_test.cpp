// Random PICT text, with its meaning kept beside it as code. Nothing here relies on the reader's
// trees, the lowering or the verifier to say what is right.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <set>
#include <sstream>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_model.hpp"
#include "tway/generate.hpp"
#include "tway/pict.hpp"
#include "tway/verify.hpp"

namespace tway {
namespace {

using testing::Random;
using testing::Tuple;

struct Statement {
  std::string text;
  std::function<bool(Row)> holds;
};

/// Column c is named Pc. An even one has the numbers from 0, and an odd one the letters from a.
class RandomPict {
 public:
  explicit RandomPict(std::uint64_t seed) : random_(seed), width_(random_.between(3, 5)) {
    const bool has_negatives = random_.one_in(2);
    const bool has_orders = random_.one_in(4);
    strength = random_.between(1, 3);
    for (Column column = 0; column < width_; ++column) {
      add_parameter(column, has_negatives && random_.one_in(2), has_orders && random_.one_in(2));
    }
    for (int left = has_orders || random_.one_in(2) ? 0 : random_.between(1, 2); left > 0; --left) {
      add_sub_model();
    }
    std::uint32_t grouped = 0;
    for (const auto& [columns, order] : groups_) grouped |= columns;
    has_sub_models_ = grouped != 0;
    for (Column column = 0; column < width_; ++column) {
      if ((grouped >> column & 1) == 0) groups_.emplace_back(1U << column, 1);
    }
    strength = std::min(strength, static_cast<int>(groups_.size()));
    if (random_.one_in(3)) make_last_conditional();
    for (int left = random_.below(4); left > 0; --left) add_constraint();
  }

  std::string text;
  int strength = 2;

  [[nodiscard]] Array valid_rows() const {
    std::vector<Value> sizes = sizes_;
    if (conditional_) ++sizes.back();
    Array valid;
    for (const Row row : testing::valid_rows(model_of_sizes(sizes))) {
      const auto is_met = [&](const Statement& rule) { return rule.holds(row); };
      if (std::popcount(negative_columns(row)) < 2 && std::ranges::all_of(rules_, is_met)) {
        valid.push_back(row);
      }
    }
    return valid;
  }

  [[nodiscard]] std::set<Tuple> tuples_in(const Array& rows) const {
    std::set<Tuple> tuples;
    for (std::uint32_t columns = 1; columns < 1U << width_; ++columns) {
      if (!is_wanted(columns)) continue;
      for (const Row row : rows) {
        if ((negative_columns(row) & ~columns) != 0) continue;
        Tuple tuple;
        for (Column column = 0; column < width_; ++column) {
          if ((columns >> column & 1) != 0) tuple.push_back({column, row[column]});
        }
        if (tuple.back().value < sizes_[tuple.back().column]) tuples.insert(tuple);
      }
    }
    return tuples;
  }

 private:
  [[nodiscard]] std::uint32_t negative_columns(Row row) const {
    std::uint32_t columns = 0;
    for (Column column = 0; column < width_; ++column) {
      if (row[column] == negative_[column]) columns |= 1U << column;
    }
    return columns;
  }

  [[nodiscard]] bool fits_distinct_groups(std::uint32_t columns, std::size_t first) const {
    if (columns == 0 || first == groups_.size()) return columns == 0;
    for (std::uint32_t bit = 1; bit <= columns; bit *= 2) {
      if ((bit & columns & groups_[first].first) != 0 &&
          fits_distinct_groups(columns ^ bit, first + 1))
        return true;
    }
    return fits_distinct_groups(columns, first + 1);
  }

  // Smaller sets than the strength count only where nothing larger holds them.
  [[nodiscard]] bool is_wanted(std::uint32_t columns) const {
    const int size = std::popcount(columns);
    if (has_sub_models_) {
      const auto is_own = [&](const auto& group) {
        return (columns & ~group.first) == 0 && size == group.second && size > 1;
      };
      return std::ranges::any_of(groups_, is_own) ||
             (size == strength && fits_distinct_groups(columns, 0));
    }
    int least = width_;
    for (Column column = 0; column < width_; ++column) {
      if ((columns >> column & 1) != 0) least = std::min(least, orders_[column]);
    }
    return size == least;
  }

  static std::string literal(Column column, Value value) {
    return column % 2 == 0 ? std::to_string(value) : fmt::format("\"{:c}\"", 'A' + value);
  }

  void add_parameter(Column column, bool has_negative, bool has_order) {
    const Value size = sizes_.emplace_back(random_.between(2, 3));
    negative_.push_back(has_negative ? random_.below(size) : kUnset);
    orders_.push_back(has_order ? random_.between(1, 3) : strength);
    text += fmt::format("P{}{}:", column, has_order ? fmt::format(" @ {}", orders_.back()) : "");
    for (Value value = 0; value < size; ++value) {
      text +=
          fmt::format("{} {}{:c}{}{}", value == 0 ? "" : ",", value == negative_.back() ? "~" : "",
                      (column % 2 == 0 ? '0' : 'a') + value,
                      random_.one_in(6) ? fmt::format("|v{}", value) : "",
                      value == 0 && column == 1 ? " (9)" : "");
    }
    text += '\n';
  }

  void add_sub_model() {
    const int size = random_.between(2, 3);
    const Column first = random_.below(width_ - size + 1);
    groups_.emplace_back(((1U << size) - 1) << first, random_.between(1, size));
    for (Column column = first; column < first + size; ++column) {
      text += fmt::format("{} p{}", column == first ? '{' : ',', column);
    }
    text += fmt::format(" }} @ {}\n", groups_.back().second);
  }

  void make_last_conditional() {
    const Column last = width_ - 1;
    conditional_ = true;
    const Statement when = term(random_.below(last), false);
    text += fmt::format("[P{}] APPLIES IF {};\n", last, when.text);
    rules_.push_back({"", [when, last, absent = sizes_.back()](Row row) {
                        return when.holds(row) == (row[last] != absent);
                      }});
  }

  Statement term(Column column, bool may_use_others) {
    const Value value = random_.below(sizes_[column]);
    const std::string name = fmt::format("[P{}]", column);
    const std::string bound = literal(column, value);
    const Column other = (column + 2) % 4;
    const bool has_other = may_use_others && column < 4 && other < usable_columns();
    switch (random_.below(has_other ? 7 : 5)) {
      case 0:
        return {name + " = " + bound, [=](Row row) { return row[column] == value; }};
      case 1:
        return {name + "<>" + bound, [=](Row row) { return row[column] != value; }};
      case 2:
        return {name + " <= " + bound, [=](Row row) { return row[column] <= value; }};
      case 3:
        return {fmt::format("{} in {{{}, {}}}", name, bound, literal(column, 1)),
                [=](Row row) { return row[column] == value || row[column] == 1; }};
      case 4:
        return {fmt::format("(IsPositive(P{}))", column),
                [=, negative = negative_[column]](Row row) { return row[column] != negative; }};
      case 5:
        if (column % 2 != 0) break;
        return {fmt::format("{} * 2 - [P{}] > {}", name, other, value),
                [=](Row row) { return row[column] * 2 - row[other] > value; }};
      default:
        break;
    }
    return {fmt::format("{} >= [P{}]", name, other),
            [=](Row row) { return row[column] >= row[other]; }};
  }

  [[nodiscard]] Column usable_columns() const { return conditional_ ? width_ - 1 : width_; }

  Statement condition(int depth) {
    if (depth == 0 || random_.one_in(3)) return term(random_.below(usable_columns()), true);
    const Statement a = condition(depth - 1);
    const Statement b = condition(depth - 1);
    const Statement c = condition(0);
    if (random_.one_in(2)) {
      return {fmt::format("({} OR {} AND {})", a.text, b.text, c.text),
              [=](Row row) { return a.holds(row) || (b.holds(row) && c.holds(row)); }};
    }
    return {fmt::format("NOT ({}\nand not {})", a.text, b.text),
            [=](Row row) { return !a.holds(row) || b.holds(row); }};
  }

  void add_constraint() {
    const Statement premise = condition(1);
    const Statement then = condition(2);
    const Statement otherwise = condition(1);
    const bool has_else = random_.one_in(4);
    text += fmt::format("IF {} THEN {}{};\n", premise.text, then.text,
                        has_else ? " ELSE " + otherwise.text : "");
    rules_.push_back({"", [=](Row row) {
                        return premise.holds(row) ? then.holds(row)
                                                  : !has_else || otherwise.holds(row);
                      }});
  }

  Random random_;
  Column width_;
  std::vector<Value> sizes_, negative_;
  std::vector<int> orders_;
  std::vector<std::pair<std::uint32_t, int>> groups_;  // columns as bits, and their order
  std::vector<Statement> rules_;
  bool has_sub_models_ = false, conditional_ = false;
};

TEST_CASE("random PICT models give what brute force expects, and survive rewriting") {
  for (std::uint64_t seed = 0; seed < testing::models_to_try(300); ++seed) {
    const RandomPict random(seed);
    CAPTURE(seed, random.text, random.strength);
    Model model = parse_pict({.bytes = random.text}).model;
    const Array valid = random.valid_rows();
    REQUIRE(testing::valid_rows(lowered(model)) == valid);
    std::ostringstream rewritten;
    write_pict(rewritten, model);
    REQUIRE(testing::valid_rows(lowered(parse_pict({.bytes = rewritten.str()}).model)) == valid);

    model.strength = random.strength;
    Options options{.effort = static_cast<int>(seed % 2), .threads = 1};
    if (valid.empty()) {
      REQUIRE_THROWS_AS(generate(model, options), Error);
      continue;
    }
    if (seed % 3 == 0) {
      const Row whole = valid[seed % valid.size()];
      std::vector<Value> part(whole.begin(), whole.end());
      part[seed % part.size()] = kUnset;
      model.required.push_back(part);
    }
    const Array rows = generate(model, options).rows;
    for (const Row row : rows) {
      REQUIRE(std::ranges::any_of(valid, [&](Row other) { return testing::extends(other, row); }));
    }
    REQUIRE((model.required.empty() || testing::extends(rows[0], model.required[0])));
    REQUIRE(random.tuples_in(rows) == random.tuples_in(valid));
    REQUIRE(verify(model, rows, {.threads = 1}).ok());

    options.mark_free_cells = true;
    REQUIRE(verify(model, generate(model, options).rows, {.threads = 1}).ok());
  }
}

}  // namespace
}  // namespace tway
