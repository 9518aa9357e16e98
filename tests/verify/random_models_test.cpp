#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <iterator>
#include <set>
#include <vector>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

enum class Sample : std::uint8_t { kComplete, kDamaged, kFew, kPartial, kUnchecked };

Array sample_rows(const Model& model, const Array& valid, Sample sample, Random& random) {
  Array rows;
  if (sample == Sample::kComplete) return valid;
  if (sample == Sample::kDamaged) {
    for (const Row row : valid) {
      if (!random.one_in(4)) rows.push_back(row);
    }
    return rows;
  }
  for (int left = random.below(sample == Sample::kFew ? 3 : 12); left > 0; --left) {
    const Row source = valid[random.below(std::ssize(valid))];
    std::vector<Value> row(source.begin(), source.end());
    for (Column column = 0; column < std::ssize(row); ++column) {
      if (sample == Sample::kUnchecked) row[column] = random.below(model.value_count(column));
      if (sample != Sample::kFew && random.one_in(sample == Sample::kPartial ? 3 : 8)) {
        row[column] = kUnset;
      }
    }
    rows.push_back(row);
  }
  return rows;
}

void check_rows(const Model& model, const Array& valid, const Array& rows, const Verdict& verdict) {
  std::vector<std::size_t> invalid;
  Array kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::ranges::any_of(valid, [&](Row whole) { return extends(whole, rows[i]); })) {
      kept.push_back(rows[i]);
    } else {
      invalid.push_back(i);
    }
  }
  std::vector<std::size_t> reported;
  reported.reserve(verdict.invalid_rows.size());
  for (const InvalidRow& row : verdict.invalid_rows) reported.push_back(row.row);
  REQUIRE(reported == invalid);

  std::vector<std::size_t> absent;
  for (std::size_t i = 0; i < model.required.size(); ++i) {
    const auto holds_it = [&](Row row) { return extends(row, model.required[i]); };
    if (std::ranges::none_of(kept, holds_it)) absent.push_back(i);
  }
  REQUIRE(verdict.absent_required == absent);
}

// `verified` is `model`, or one with more parameters that change nothing.
void check_against_brute_force(const Model& model, const Model& verified, Random& random) {
  const Array valid = valid_rows(model);
  if (valid.empty()) {
    REQUIRE_THROWS_AS(verify(verified, {}), Error);
    return;
  }
  const std::set<Tuple> goal = goal_tuples(model);
  for (const Sample sample :
       {Sample::kComplete, Sample::kDamaged, Sample::kFew, Sample::kPartial, Sample::kUnchecked}) {
    const Array rows = sample_rows(model, valid, sample, random);
    INFO("rows:\n" << to_text(rows));
    const std::set<Tuple> covered = covered_tuples(model, rows);
    std::set<Tuple> missing;
    std::ranges::set_difference(goal, covered, std::inserter(missing, missing.end()));

    Array widened;
    for (const Row row : rows) {
      std::vector<Value> wide(row.begin(), row.end());
      wide.resize(verified.parameters.size(), 0);
      widened.push_back(wide);
    }
    const Verdict all = verify(verified, widened, {.max_examples = goal.size(), .threads = 1});
    check_rows(model, valid, rows, all);
    REQUIRE(all.covered == covered.size());
    REQUIRE(all.missing == missing.size());
    REQUIRE(all.missing_examples.size() == missing.size());
    REQUIRE(std::set(all.missing_examples.begin(), all.missing_examples.end()) == missing);

    const Verdict few = verify(verified, widened, {.max_examples = 3, .threads = 2});
    check_rows(model, valid, rows, few);
    REQUIRE(few.covered == all.covered);
    REQUIRE(few.missing == all.missing);
    std::vector<Tuple> first = all.missing_examples;
    first.resize(std::min<std::size_t>(first.size(), 3));
    REQUIRE(few.missing_examples == first);
  }
}

TEST_CASE("the verifier agrees with brute force on random models") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const Model model = random_model(seed);
    INFO("seed " << seed << '\n' << to_text(model));
    Random random(seed);
    check_against_brute_force(model, model, random);
  }
}

// A parameter that is outside the goal changes no answer. With this many values, it has the rows
// marked cell by cell instead of by masks.
TEST_CASE("the verifier agrees with brute force when rows have no masks") {
  for (std::uint64_t seed = 1000; seed < 1150; ++seed) {
    const Model model = random_model(seed);
    if (!model.hidden.empty()) continue;  // a new parameter would renumber them
    INFO("seed " << seed << '\n' << to_text(model));
    Model padded = model;
    padded.terms = goal_of(model);
    padded.strength = 0;
    padded.parameters.push_back(model_of_sizes({1000}).parameters.front());
    padded.required = {};
    for (const Row row : model.required) {
      std::vector<Value> wide(row.begin(), row.end());
      wide.push_back(kUnset);
      padded.required.push_back(wide);
    }
    Random random(seed);
    check_against_brute_force(model, padded, random);
  }
}

// Each hidden column splits the rows by a few cells, so literals, groups and terms span many words.
TEST_CASE("the verifier agrees with brute force on models of several hundred literals") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    Model model = model_of_sizes({3, 2, 4, 2, 3});
    const auto random_cell = [&](Column column) {
      return is(column, random.below(model.value_count(column)));
    };
    Factor factor{.columns = {0, 1, 2, 3, 4}, .strength = 2};
    while (model.column_count() < 24) {
      const Column first = 2 * random.below(2);
      std::vector<Condition> cases(random.between(1, 30));
      for (Condition& condition : cases) condition = random_cell(first) && random_cell(first + 1);
      factor.columns.push_back(model.column_count());
      model.hidden.push_back({.name = "h", .cases = cases});
    }
    model.terms = {{.factors = {factor}}};
    if (seed % 4 == 0) model.terms.front().factors.front().strength = 3;
    INFO("seed " << seed << '\n' << to_text(model));
    check_against_brute_force(model, model, random);
  }
}

}  // namespace
}  // namespace tway::testing
