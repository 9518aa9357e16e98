// Parameter features from the model to the array, and the hard cases of tests/cases.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "tests/support/brute_force.hpp"
#include "tway/generate.hpp"
#include "tway/pict.hpp"
#include "tway/verify.hpp"

namespace tway {
namespace {

using Catch::Matchers::ContainsSubstring;

Model parse(const std::string& text) { return parse_pict({.bytes = text, .name = "m"}).model; }

Model hard_case(const std::string& name, int strength) {
  Model model = load_model(TWAY_SOURCE_DIR "/tests/cases/" + name).model;
  model.strength = strength;
  return model;
}

Array checked_rows(const Model& model, Options options = {}) {
  options.threads = 1;
  if (!options.effort) options.effort = 2;
  Array rows = generate(model, options).rows;
  CHECK(verify(model, rows, {.threads = 1}).ok());
  return rows;
}

std::size_t settings_of(const Array& rows, std::size_t first_columns) {
  std::set<std::vector<Value>> settings;
  for (const Row row : rows)
    settings.emplace(row.begin(), row.begin() + static_cast<int>(first_columns));
  return settings.size();
}

std::ptrdiff_t count_cells(const Array& rows, Cell cell) {
  return std::ranges::count_if(rows, [&](Row row) { return row[cell.column] == cell.value; });
}

TEST_CASE("each hard case has all of its tuples covered") {
  const auto [name, strength, tuples] = GENERATE(table<std::string, int, std::uint64_t>({
      {"conditional-na.pict", 2, 1'628},
      {"many-options.cnf", 2, 78'674},
      {"wide-domains.pict", 2, 93'608},
      {"strength-one.pict", 1, 54},
      {"three-way-binary.pict", 3, 32},
      {"list-slots.pict", 2, 146},
      {"negative-values.pict", 2, 35 + 30},
      {"negative-values.pict", 1, 10 + 4},
      {"existing-rows.pict", 2, 44},
      {"odd-values.pict", 2, 45},
      {"utf8-bom-crlf.pict", 2, 35},
      {"utf16.pict", 2, 15},
  }));
  CAPTURE(name, strength);
  const Model model = hard_case(name, strength);
  const Verdict verdict =
      verify(model, generate(model, {.effort = 0, .threads = 1}).rows, {.threads = 1});
  CHECK(verdict.ok());
  CHECK(verdict.covered == tuples);
}

TEST_CASE("the hard cases with a known minimum reach it") {
  const auto [name, strength, rows] = GENERATE(table<std::string, int, std::size_t>({
      {"wide-domains.pict", 2, 90'000},
      {"strength-one.pict", 1, 40},
      {"submodels-constrained.pict", 1, 8},
      {"three-way-binary.pict", 3, 8},
      {"negative-values.pict", 1, 3 + 4},
      {"strength-too-high.pict", 3, 18},
  }));
  CAPTURE(name);
  CHECK(checked_rows(hard_case(name, strength), {.effort = kDefaultEffort, .target_rows = rows})
            .size() == rows);
}

TEST_CASE("a strength above the number of parameters is refused with both figures") {
  CHECK_THROWS_WITH(generate(hard_case("strength-too-high.pict", 4)),
                    ContainsSubstring("strength 4") && ContainsSubstring("3 parameters"));
}

TEST_CASE("a negative row covers no ordinary tuple, and holds one negative value") {
  const Model model = parse("A: 0, ~1\nB: 0, ~1\nC: 0");
  const Verdict verdict = verify(model, {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {.threads = 1});
  CHECK(verdict.missing == 3);
  CHECK(verdict.missing_examples.at(0).size() == 2);
  CHECK_THAT(verdict.invalid_rows.at(0).reason, ContainsSubstring("one negative value"));
}

TEST_CASE("a sub-model's rows are the values of one compound parameter") {
  Model model = parse("A: 0, 1\nB: 0, 1\nC: 0, 1\nD: 0, 1, 2\n{A, B, C} @ 2");
  Array rows = checked_rows(model);
  CHECK(rows.size() == 4 * 3);
  CHECK(settings_of(rows, 3) == 4);

  SECTION("and its own array, included, needs no more rows") {
    model.required = rows;
    CHECK(checked_rows(model) == rows);
  }
  SECTION("with a predicate across groups") {
    model.predicates = {
        {.columns = {3, 0, 1}, .accepts = [](Row row) { return row[0] != row[1] + row[2]; }}};
    CHECK(checked_rows(model).size() < 4 * 3 + 2);
  }
  SECTION("on a budget") {
    const Result result = generate(model, {.effort = 1, .max_rows = 7, .threads = 1});
    CHECK(result.rows.size() == 7);
    CHECK_FALSE(result.complete);
  }
}

TEST_CASE("an order of 1 takes a parameter out of all pairs") {
  CHECK(checked_rows(parse("A @ 1: 0, 1, 2, 3\nB: 0, 1\nC: 0, 1")).size() == 4);
  CHECK(checked_rows(parse("A @ 3: 0, 1\nB @ 3: 0, 1\nC @ 3: 0, 1\nD: 0, 1")).size() == 8);
}

TEST_CASE("a result shows only where the constraints decide it") {
  const Array rows =
      checked_rows(parse("A: 0, 1\nB: 0, 1\n$R: ok, bad, odd\nIF [A] = 1 THEN [$R] = \"bad\";"));
  CHECK(rows.size() == 4);
  for (const Row row : rows) CHECK(row[2] == (row[0] == 1 ? 1 : kUnset));
}

TEST_CASE("no tuple needs a parameter's absence") {
  Model model = model_of_sizes({2, 3, 3});
  model.parameters[1].applies = {.when = is(0, 0), .absent = 2};
  const Array rows = checked_rows(model);
  CHECK(verify(model, rows, {.threads = 1}).covered == 2 + 6 + 6);
  for (const Row row : rows) CHECK((row[0] == 1) == (row[1] == 2));
}

TEST_CASE("base choice varies one parameter at a time") {
  Model model = model_of_sizes({3, 4, 2});
  model.base_choice = true;
  model.parameters[1].edit_traits(2).base = true;
  const Array rows = checked_rows(model);
  CHECK(rows.size() == 1 + 2 + 3 + 1);
  for (const Row row : rows) CHECK((row[0] != 0) + (row[1] != 2) + (row[2] != 0) <= 1);

  model.constraints = {{implies(is(0, 1), is(2, 1))}};
  CHECK(count_cells(checked_rows(model), {0, 1}) == 1);
}

TEST_CASE("weights bias the cells that coverage leaves open") {
  Model model = model_of_sizes({10, 10, 2});
  model.parameters[2].edit_traits(1).weight = 50;
  CHECK(count_cells(checked_rows(model), {2, 1}) > 75);
}

TEST_CASE("any value will do in a cell that is marked free") {
  Model model = model_of_sizes({6, 6, 2, 2});
  model.constraints = {{implies(is(0, 0), is(2, 0))}, {is(1, 0) || is(2, 0) || is(3, 0)}};
  const Array rows = checked_rows(model, {.mark_free_cells = true});
  CHECK(count_cells(rows, {2, kUnset}) > 5);
  for (const Row whole : testing::valid_rows(model_of_sizes({6, 6, 2, 2}))) {
    const bool fits =
        std::ranges::any_of(rows, [&](Row row) { return testing::extends(whole, row); });
    CHECK_FALSE((fits && broken_constraint(model, whole)));
  }
}

TEST_CASE("each row covers at least as much as any later one would") {
  Model model = model_of_sizes({4, 3, 3, 2, 2});
  model.required = {{3, 2, 2, 1, 1}, {3, 2, 2, 1, 0}};
  const Array rows = checked_rows(model);
  CHECK(std::ranges::equal(rows[1], model.required[1]));
  Array before = model.required;
  const auto covered_with = [&](Row row) {
    Array more = before;
    more.push_back(row);
    return verify(model, more, {.threads = 1}).covered;
  };
  for (std::size_t next = before.size(); next < rows.size(); before.push_back(rows[next++])) {
    for (std::size_t later = next + 1; later < rows.size(); ++later) {
      CHECK(covered_with(rows[next]) >= covered_with(rows[later]));
    }
  }
}

TEST_CASE("a tall array starts with rows that differ widely") {
  const Model model = model_of_sizes({80, 80, 80});
  const Array rows = checked_rows(model, {.effort = 0});
  Array first;
  for (std::size_t row = 0; row < 500; ++row) first.push_back(rows[row]);
  CHECK(verify(model, first, {.threads = 1}).covered == 500 * 3);
}

TEST_CASE("an invalid row, whole or partial, is blamed on its constraints") {
  const Model model = parse("A: 0, 1\nB: 0, 1\nC: 0, 1\n[A] <= [B];\n[C] >= 0;\n[B] <= [C];");
  const auto invalid = find_invalid_rows(model, {{0, 1, 0}, {kUnset, 1, kUnset}, {1, kUnset, 0}});
  REQUIRE(invalid.size() == 2);
  CHECK(invalid[0].reason == "breaks the constraint at m:6:1");
  CHECK(invalid[1].row == 2);
  CHECK_THAT(invalid[1].reason,
             ContainsSubstring("m:4:1") && ContainsSubstring("m:6:1") && !ContainsSubstring("m:5"));
}

TEST_CASE("malformed features are refused") {
  Model model = model_of_sizes({2, 2});
  SECTION("traits") { model.parameters[0].traits.resize(1); }
  SECTION("weight") { model.parameters[0].edit_traits(0).weight = 0; }
  SECTION("order") { model.parameters[0].order = 0; }
  SECTION("absent value") { model.parameters[0].applies = {.when = is(1, 0), .absent = 2}; }
  SECTION("own condition") { model.parameters[0].applies = {.when = is(0, 0)}; }
  SECTION("sub-model") { model.sub_models = {{.columns = {0, 2}}}; }
  SECTION("only results") { model.parameters[0].is_result = model.parameters[1].is_result = true; }
  CHECK_THROWS_AS(generate(model), Error);
}

}  // namespace
}  // namespace tway
