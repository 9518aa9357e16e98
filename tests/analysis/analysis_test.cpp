#include "tway/analysis.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "tests/kernels/back_ends.hpp"
#include "tests/support/brute_force.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

bool has(Row row, const Tuple& tuple) {
  return std::ranges::all_of(tuple, [&](Cell cell) { return row[cell.column] == cell.value; });
}

bool any_has(const Array& rows, const Tuple& tuple) {
  return std::ranges::any_of(rows, [&](Row row) { return has(row, tuple); });
}

Array first_rows(const Array& rows, std::size_t count) {
  Array first;
  while (first.size() < count) first.push_back(rows[first.size()]);
  return first;
}

TEST_CASE("random faults are valid tuples of their size") {
  const Model model = constrained_model({2, 3, 2}, 2, 3);
  const std::vector<Tuple> faults = random_faults(model, 2, 400);
  CHECK(faults.size() == 400);
  CHECK(std::set(faults.begin(), faults.end()) == goal_tuples(model));
  CHECK(random_faults(model, 4, 10).empty());
}

TEST_CASE("coverage curves and pairs agree with the verifier") {
  Model model = constrained_model(with_binary({9, 7, 3}, 35), 2, 12);
  model.parameters[0].edit_traits(1).negative = true;
  model.parameters[1].applies = {.when = !is(2, 1), .absent = 2};
  const Array rows = first_rows(generate(model, {.effort = 0}).rows, 40);
  const CoverageProfile profile = profile_coverage(model, rows, 4);
  std::uint64_t missing = 0;
  for (const auto& line : profile.pairs) {
    for (const PairCoverage& pair : line) missing += pair.missing;
  }
  CHECK(missing == verify(model, rows).missing);
  REQUIRE(profile.curves.size() == 4);
  for (const CoverageCurve& curve : profile.curves) {
    model.strength = curve.strength;
    CHECK(curve.is_estimate == (curve.strength == 4));
    for (const std::size_t count : {0, 1, 7, 40}) {
      CHECK(100 * curve.shares[count] ==
            Catch::Approx(verify(model, first_rows(rows, count)).percent_covered())
                .margin(curve.is_estimate ? 2 : 0));
    }
  }
}

TEST_CASE("suspects are the least tuples of failing rows that no passing row holds") {
  for (int seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Model model = constrained_model(with_binary({3, 3}, 4), 3, seed % 4);
    Array passing;
    Array failing;
    for (const Row row :
         generate(model, {.effort = 0, .seed = static_cast<std::uint64_t>(seed)}).rows)
      (random.one_in(4) ? failing : passing).push_back(row);
    std::set<Tuple> expected;
    for (model.strength = 1; model.strength <= 3; ++*model.strength) {
      for (const Tuple& tuple : goal_tuples(model)) {
        const auto is_within = [&](const Tuple& part) {
          return std::ranges::includes(tuple, part);
        };
        if (any_has(failing, tuple) && !any_has(passing, tuple) &&
            std::ranges::none_of(expected, is_within))
          expected.insert(tuple);
      }
    }
    model.strength = 3;
    const Diagnosis diagnosis = locate_faults(model, passing, failing, 3);
    std::set<Tuple> found;
    for (const Suspect& suspect : diagnosis.suspects) found.insert(suspect.cells);
    CHECK(found == expected);
    CHECK(diagnosis.suspect_count == expected.size());
    CHECK(find_invalid_rows(model, diagnosis.next_rows).empty());
  }
}

TEST_CASE("running the proposed rows leads to the planted faults") {
  const Model model = constrained_model(with_binary({4, 4, 3, 3}, 12), 2, 4);
  const std::set<Tuple> planted = {{{0, 1}, {2, 0}}, {{1, 2}, {3, 1}}};
  Array passing;
  Array failing;
  Diagnosis diagnosis;
  diagnosis.next_rows = generate(model, {.effort = 1}).rows;
  for (int round = 0; round < 4; ++round) {
    for (const Row row : diagnosis.next_rows) {
      const bool fails =
          std::ranges::any_of(planted, [&](const Tuple& fault) { return has(row, fault); });
      (fails ? failing : passing).push_back(row);
    }
    diagnosis = locate_faults(model, passing, failing, 2);
  }
  std::set<Tuple> likely;
  for (const Suspect& suspect : diagnosis.suspects) {
    if (suspect.is_likely) likely.insert(suspect.cells);
  }
  CHECK(likely == planted);
  CHECK(diagnosis.unexplained.empty());
}

}  // namespace
}  // namespace tway::testing
