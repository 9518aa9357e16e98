#include "tway/verify.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstdint>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"

namespace tway::testing {
namespace {

Model uniform_model(int columns, Value values, int strength) {
  Model model = model_of_sizes(std::vector<Value>(columns, values));
  model.strength = strength;
  return model;
}

Array random_rows(const Model& model, int count) {
  Random random(1);
  Array rows;
  std::vector<Value> row(model.parameters.size());
  while (std::ssize(rows) < count) {
    for (Column column = 0; column < std::ssize(row); ++column) {
      row[column] = random.below(model.value_count(column));
    }
    rows.push_back(row);
  }
  return rows;
}

std::optional<Error::Kind> failure_of(const Model& model, const Array& rows = {},
                                      const VerifyOptions& options = {}) {
  try {
    verify(model, rows, options);
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

TEST_CASE("a verdict names the invalid rows and the missing tuples") {
  Model model = uniform_model(2, 2, 2);
  model.constraints = {
      {.condition = implies(is(0, 1), is(1, 1)), .location = {.file = "m.txt", .line = 7}}};
  CHECK(verify(model, {{0, 0}, {0, 1}, {1, 1}}).ok());

  const Verdict verdict = verify(model, {{0, 0}, {1, 0}, {1, 1}, {0, kUnset}});
  CHECK_FALSE(verdict.ok());
  REQUIRE(verdict.invalid_rows.size() == 1);
  CHECK(verdict.invalid_rows[0].row == 1);
  CHECK(verdict.invalid_rows[0].reason == "breaks the constraint at m.txt:7");
  CHECK(verdict.covered == 2);
  CHECK(verdict.missing_examples == std::vector<Tuple>{{{0, 0}, {1, 1}}});
}

TEST_CASE("percent covered is 100 only if nothing is missing") {
  Verdict verdict;
  CHECK(verdict.percent_covered() == 100);
  verdict.missing = 1;
  verdict.covered = 3;
  CHECK(verdict.percent_covered() == 75);
  verdict.covered = std::uint64_t{1} << 62;
  CHECK(verdict.percent_covered() < 100);
}

TEST_CASE("wide and tall arrays are counted exactly") {
  struct Shape {
    int columns;
    Value values;
    int strength;
    int rows;
    std::uint64_t tuples;
  };
  const Shape shape =
      GENERATE(Shape{150, 2, 2, 22, 44'700}, Shape{45, 3, 2, 60, 8'910}, Shape{4, 6, 3, 1'200, 864},
               Shape{3, 150, 2, 9'000, 67'500}, Shape{6, 2, 6, 200, 64});
  CAPTURE(shape.columns, shape.values);
  const Model model = uniform_model(shape.columns, shape.values, shape.strength);
  const Array rows = random_rows(model, shape.rows);
  const std::uint64_t covered = covered_tuples(model, rows).size();
  for (const int threads : {1, 2}) {
    const Verdict verdict = verify(model, rows, {.threads = threads});
    CHECK(verdict.covered == covered);
    CHECK(verdict.missing == shape.tuples - covered);
  }
}

TEST_CASE("every instruction set finds a lone missing pair, wherever it is") {
  // Each row has one or two ones, so a pair of ones has a single row, and there are many strips.
  constexpr Column kColumns = 40;
  const Model model = uniform_model(kColumns, 2, 2);
  const auto rows_without = [](Column lost_first, Column lost_second) {
    Array rows;
    for (Column first = 0; first < kColumns; ++first) {
      for (Column second = first; second < kColumns; ++second) {
        std::vector<Value> row(kColumns, 0);
        row[first] = row[second] = 1;
        if (first != lost_first || second != lost_second) rows.push_back(row);
      }
    }
    return rows;
  };
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (Column second = 2; second < kColumns; ++second) {
      CAPTURE(hwy::TargetName(target), second);
      CHECK(verify(model, rows_without(1, second)).missing_examples ==
            std::vector<Tuple>{{{1, 1}, {second, 1}}});
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("one lost row of an orthogonal array is found in every pair of columns") {
  const Value values = GENERATE(7, 257);
  const Model model = uniform_model(4, values, 2);
  Array rows;
  for (int i = 1; i < values * values; ++i) {
    const Value a = i / values;
    const Value b = i % values;
    rows.push_back(std::vector{a, b, (a + b) % values, (a + 2 * b) % values});
  }
  CHECK(verify(model, rows).missing == 6);
  rows.push_back(std::vector{0, 0, 0, 0});
  CHECK(verify(model, rows).ok());
}

TEST_CASE("a goal of trillions is counted in bulk when no row holds any of it") {
  Model model = uniform_model(200, 2, 6);
  model.constraints = {{.condition = !(is(50, 1) && is(150, 1))}};
  constexpr std::uint64_t kSixOf200 = 82'408'626'300;
  constexpr std::uint64_t kFourOf198 = 62'117'055;
  const Verdict verdict = verify(model, {});
  CHECK(verdict.missing == kSixOf200 * 64 - kFourOf198 * 16);
  CHECK(verdict.missing_examples.size() == 10);
}

TEST_CASE("a pair that only a long chain of implications forbids is not missing") {
  constexpr int kColumns = 150;
  Model model = uniform_model(kColumns, 2, 2);
  for (Column column = 0; column + 1 < kColumns; ++column) {
    model.constraints.push_back({.condition = implies(is(column, 1), is(column + 1, 1))});
  }
  constexpr std::uint64_t kPairs = kColumns * (kColumns - 1) / 2;
  const Verdict verdict = verify(model, {std::vector<Value>(kColumns, 0)});
  CHECK(verdict.covered == kPairs);
  CHECK(verdict.missing == 2 * kPairs);
}

TEST_CASE("a wide predicate that takes partial rows is not enumerated") {
  Model model = uniform_model(30, 2, 2);
  std::vector<Column> columns(30);
  std::iota(columns.begin(), columns.end(), 0);
  std::atomic<int> callers = 0;
  std::atomic<bool> overlapped = false;
  const auto at_most_one = [&](Row row) {
    if (++callers > 1) overlapped = true;
    std::this_thread::yield();
    --callers;
    return std::ranges::count(row, 1) <= 1;
  };
  model.predicates.push_back(
      {.columns = columns, .accepts = at_most_one, .takes_partial_rows = true});
  CHECK(verify(model, {}, {.threads = 2}).missing == 3 * 30 * 29 / 2);
  CHECK_FALSE(overlapped);
}

TEST_CASE("what a predicate throws reaches the caller of verify") {
  Model model = uniform_model(3, 2, 2);
  model.predicates.push_back({.columns = {0, 1}, .accepts = [](Row row) {
                                if (row[0] == 1 && row[1] == 1) throw std::domain_error("both");
                                return true;
                              }});
  const int threads = GENERATE(1, 2);
  CHECK_THROWS_AS(verify(model, {{0, 1, 0}, {1, 0, 0}}, {.threads = threads}), std::domain_error);
}

TEST_CASE("verify can be cancelled while it runs") {
  std::atomic<bool> cancel = false;
  Model model = uniform_model(100, 2, 7);
  model.predicates.push_back({.columns = {0}, .accepts = [&](Row) { return cancel = true; }});
  const VerifyOptions options{.threads = GENERATE(1, 2), .cancel = &cancel};
  CHECK(failure_of(model, random_rows(model, 1), options) == Error::Kind::kInterrupted);
}

TEST_CASE("verify refuses what it cannot check") {
  Model model = uniform_model(2, 2, 2);
  CHECK(failure_of(model, {{0, 2}}) == Error::Kind::kBadInput);
  CHECK(failure_of(model, {}, {.threads = -1}) == Error::Kind::kBadInput);
  CHECK(failure_of(uniform_model(2, 2, 3)) == Error::Kind::kBadInput);
  CHECK(failure_of(uniform_model(200, 2, 8)) == Error::Kind::kTooLarge);
  CHECK(failure_of(uniform_model(64, 2, 64)) == Error::Kind::kTooLarge);
  CHECK(failure_of(uniform_model(1001, 1, 1001)) == Error::Kind::kTooLarge);
  CHECK(verify(uniform_model(1000, 1, 1000), {std::vector<Value>(1000, 0)}).covered == 1);

  model.constraints = {{.condition = is(0, 0)}, {.condition = is(0, 1)}};
  CHECK(failure_of(model, {{0, 0}}) == Error::Kind::kNoValidRow);
}

}  // namespace
}  // namespace tway::testing
