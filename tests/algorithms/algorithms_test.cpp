#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "algorithms/draft.hpp"
#include "cli/compare/rank_tests.hpp"
#include "tests/kernels/back_ends.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Values = std::vector<Value>;

/// With short searches, which small models do not need more than.
const std::vector<std::string> kAlgorithms = {"aetg:candidates=8", "dda",           "ipo",
                                              "pso:particles=12",  "sa:moves=3000", "ts:moves=400"};

/// Two-level a, b and c, with {a=0, b=0} and {a=1, c=0} forbidden.
Model example() {
  Model model = model_of_sizes({2, 2, 2});
  model.constraints = {{.condition = !(is(0, 0) && is(1, 0))},
                       {.condition = !(is(0, 1) && is(2, 0))}};
  return model;
}

/// A handler after its `pre`, with the run that it belongs to.
struct Prepared {
  Prepared(Model of, const std::string& name) : model(std::move(of)) {
    handler = Registry().make("sa", name).handler;
    handler->pre(run);
  }
  Model model;
  Options options;
  Run::Core core{model, options};
  Run run{core};
  std::unique_ptr<Handler> handler;
};

Result generate_with(const Model& model, const std::string& algorithm, const std::string& handler,
                     const Options& options = {}) {
  return generate(model, Registry().make(algorithm, handler), options, Checking::kLeaveToCaller);
}

bool next_partial_row(const Model& model, Values& row) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (++row[column] < model.value_count(static_cast<Column>(column))) return true;
    row[column] = kUnset;
  }
  return false;
}

TEST_CASE("21 pairings give valid, complete arrays, and the other three are refused") {
  int paired = 0;
  for (const std::string& algorithm : kAlgorithms) {
    for (const std::string& handler : Registry().handlers()) {
      CAPTURE(algorithm, handler);
      if (handler == "tolerate" && !Registry().make(algorithm, handler).algorithm->has_fitness()) {
        CHECK_THROWS_WITH(generate_with(example(), algorithm, handler),
                          ContainsSubstring("no fitness function"));
        continue;
      }
      ++paired;
      for (const int strength : {1, 2, 3}) {
        const Model model = constrained_model(with_binary({4, 3, 3}, 4), strength, 5);
        const Result result = generate_with(model, algorithm, handler);
        CHECK(verify(model, result.rows).ok());
        CHECK(result.stats.checks > 0);
      }
    }
  }
  CHECK(paired == 21);
}

TEST_CASE("the pairings cover random models with every kind of goal and rule") {
  const std::vector<std::string> handlers = {"verify", "solver", "replace", "tolerate"};
  for (int seed = 0; seed < 250; ++seed) {
    Model model = random_model(seed);
    model.required = {};
    const std::string& algorithm = kAlgorithms[seed % 6];
    const std::string& handler = handlers[seed / 6 % (seed % 6 < 3 ? 3 : 4)];
    CAPTURE(seed, algorithm, handler, to_text(model));
    if (valid_rows(model).empty()) {
      CHECK_THROWS_WITH(generate_with(model, algorithm, handler),
                        ContainsSubstring("no row is valid"));
      continue;
    }
    const std::set<Tuple> goal = goal_tuples(model);
    // Short searches of a whole array would go through many sizes for a large goal.
    if (seed % 6 >= 4 && goal.size() > 300) continue;
    const Array rows = generate_with(model, algorithm, handler).rows;
    CHECK(covered_tuples(model, rows) == goal);
    for (const Row row : rows) CHECK_FALSE(broken_constraint(model, row));
  }
}

TEST_CASE("the example's validity answers and penalties") {
  for (const char* name : {"verify", "solver"}) {
    const Prepared prepared(example(), name);
    CHECK_FALSE(prepared.handler->is_valid(Values{-1, 0, 0}));
    CHECK(prepared.handler->is_valid(Values{-1, 0, -1}));
    CHECK(prepared.handler->penalty(Values{0, 0, 0}) == 0);
  }
  const Prepared tolerate(example(), "tolerate");
  CHECK(tolerate.run.missing() == 9);
  const Array rows = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 1, 0}};
  const std::vector<std::uint64_t> penalties = {2, 2, 1, 1, 0};
  CHECK(tolerate.handler->penalties(rows) == penalties);
  CHECK(tolerate.handler->Handler::penalties(rows) == penalties);
  CHECK(tolerate.handler->is_valid(rows[0]));
}

TEST_CASE("the example's repair") {
  Prepared replace(example(), "replace");
  Array rows = {{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
  CHECK(replace.handler->are_valid(rows) == std::vector(4, true));
  replace.handler->post(replace.run, rows);
  CHECK(rows == Array{{0, 1, 1}, {1, 0, 1}, {0, 1, 0}, {1, 1, 1}});
}

TEST_CASE("Verify, Solver and Tolerate agree with brute force on every partial row") {
  for (int seed = 0, tried = 0; tried < 40; ++seed) {
    const Model model = random_model(seed);
    const Array valid = valid_rows(model);
    if (valid.empty() || !model.hidden.empty() || model.parameters.size() > 5) continue;
    ++tried;
    CAPTURE(seed, to_text(model));
    const Prepared verify(model, "verify");
    const Prepared solver(model, "solver");
    const Prepared tolerate(model, "tolerate");
    Array rows;
    std::vector<bool> expected;
    for (Values row(model.parameters.size(), kUnset); next_partial_row(model, row);) {
      rows.push_back(row);
      expected.push_back(
          std::ranges::any_of(valid, [&](Row whole) { return extends(whole, row); }));
    }
    CHECK(verify.handler->are_valid(rows) == expected);
    CHECK(verify.handler->Handler::are_valid(rows) == expected);
    CHECK(solver.handler->are_valid(rows) == expected);
    Handler& penalising = *tolerate.handler;
    bool penalties_agree = true;
    for (std::size_t at = 0; const std::uint64_t penalty : penalising.penalties(rows)) {
      const auto column = static_cast<Column>(at % rows.width());
      penalties_agree &=
          (penalty == 0) == expected[at] && penalising.penalty_at(rows[at], column) ==
                                                penalising.Handler::penalty_at(rows[at], column);
      ++at;
    }
    CHECK(penalties_agree);
  }
}

TEST_CASE("the scan gives a draft the gains that the list does") {
  // So many triples are missing that the scan is chosen.
  Prepared prepared(constrained_model(with_binary({4, 3}, 60), 3, 12), "tolerate");
  Run::Core& core = prepared.core;
  Drafting drafting(core);
  for (int round = 0; round < 3; ++round) {
    Values row(core.columns());
    for (Column column = 0; column < core.columns(); ++column)
      row[column] = column % 4 == round ? kUnset : core.random.below(core.sizes[column]);
    const Draft draft = drafting.start(row);
    std::vector<std::uint64_t> gains;
    drafting.gains({&draft, 1}, gains);
    Array extended = {row};
    for (Value& value = row[draft.order.back()]; ++value < std::ssize(gains);)
      extended.push_back(row);
    const std::vector<std::uint64_t> totals = prepared.run.new_tuples(extended);
    REQUIRE(gains.size() >= 2);
    for (std::size_t value = 0; value < gains.size(); ++value)
      CHECK(gains[value] == totals[value + 1] - totals[0]);
    prepared.run.cover(extended[1]);
  }
}

TEST_CASE("a pairing repeats with its seed, on any number of threads") {
  const Model model = constrained_model(with_binary({3, 3}, 9), 2, 4);
  for (const std::string& algorithm : kAlgorithms) {
    CAPTURE(algorithm);
    const Array rows = generate_with(model, algorithm, "verify", {.threads = 1}).rows;
    CHECK(generate_with(model, algorithm, "verify").rows == rows);
    CHECK(generate_with(model, algorithm, "solver").rows == rows);
    CHECK(generate_with(model, algorithm, "verify", {.seed = 2}).rows != rows);
  }
}

void check_pairings(kernels::Executor& device) {
  const Model model = constrained_model(with_binary({3}, 4), 3, 3);
  const Options options;
  for (const auto& [algorithm, handler] :
       {std::pair("aetg:candidates=3", "verify"), std::pair("pso:particles=6:rounds=3", "tolerate"),
        std::pair("ipo", "replace")}) {
    Run::Core core(model, options, &device);
    Run run(core);
    const Method method = Registry().make(algorithm, handler);
    method.handler->pre(run);
    Array rows = method.algorithm->build(run, *method.handler);
    method.handler->post(run, rows);
    CHECK(rows == generate(model, Registry().make(algorithm, handler)).rows);
  }
}

TEST_CASE("the classic algorithms give the same rows on the stand-in") {
  check_pairings(*back_end(kStandIn));
}

TEST_CASE("the classic algorithms give the same rows on a GPU") { check_pairings(*back_end(kGpu)); }

TEST_CASE("settings have their defaults, and can be changed") {
  const Model model = constrained_model(with_binary({3, 3}, 4), 2, 2);
  const auto checks = [&](const std::string& algorithm) {
    return generate_with(model, algorithm, "verify").stats.checks;
  };
  CHECK(checks("aetg") == checks("aetg:candidates=50:starts=1"));
  CHECK(checks("aetg") > checks("AETG: candidates = 5"));
  CHECK(checks("dda") == checks("dda:candidates=5:starts=8"));
  CHECK(checks("pso") == checks("pso:particles=80:rounds=250:patience=21:inertia=0.9:pull=1.3"));
  CHECK(checks("pso") > checks("pso:rounds=3"));
  CHECK(checks("sa") == checks("sa:moves=200000:temperature=0.2:cooling=0.999999"));
  CHECK(checks("sa") > checks("sa:moves=500"));
  CHECK(checks("ts") == checks("ts:moves=80000:samples=10:seconds=600"));
  CHECK(checks("ts:moves=300") != checks("ts:moves=300:tabu=0"));
  CHECK_THROWS_WITH(checks("sa:move=1"), ContainsSubstring("it has moves, retries"));
  CHECK_THROWS_WITH(checks("sa:moves=0"), ContainsSubstring("must be from 1"));
  CHECK_THROWS_WITH(checks("sa:moves=nan"), ContainsSubstring("must be from 1"));
  CHECK_THROWS_WITH(checks("sa:moves"), ContainsSubstring("NAME=NUMBER"));
  CHECK_THROWS_WITH(checks("ga"), ContainsSubstring("there are aetg, dda"));
}

TEST_CASE("a search that finds nothing is an error, and one that is cut short keeps its best") {
  // A random row hardly ever has the last column set, since that needs all the others.
  Model rare = model_of_sizes(with_binary({}, 24));
  for (Column column = 0; column < 23; ++column)
    rare.constraints.push_back({.condition = implies(is(23, 1), is(column, 1))});
  CHECK_THROWS_WITH(generate_with(rare, "sa:moves=1", "tolerate"),
                    ContainsSubstring("no array of up to"));
  std::atomic<bool> cancel = false;
  const auto once_there_is_an_array = [&](const Progress& progress) { cancel = progress.rows > 0; };
  const Model model = constrained_model(std::vector<Value>(12, 3), 2, 3);
  const Result result = generate_with(model, "sa:moves=1000000000", "replace",
                                      {.on_progress = once_there_is_an_array, .cancel = &cancel});
  CHECK(result.stop == Result::Stop::kCancelled);
  CHECK(verify(model, result.rows).ok());
}

class Recording : public Handler {
 public:
  explicit Recording(std::string& calls) : calls_(calls) {}
  void pre(Run& /*run*/) override { calls_ += '<'; }
  void post(Run& /*run*/, Array& /*rows*/) override { calls_ += '>'; }
  bool is_valid(Row /*row*/) override {
    if (!calls_.ends_with('?')) calls_ += '?';
    return true;
  }

 private:
  std::string& calls_;
};

TEST_CASE("a user's handler sees pre first and post last, and its mistakes are caught") {
  Registry registry;
  std::string calls;
  registry.add_handler("mine", [&](Settings&) { return std::make_unique<Recording>(calls); });
  for (const std::string& algorithm : kAlgorithms) {
    calls.clear();
    generate(model_of_sizes({2, 3, 2}), registry.make(algorithm, "mine"));
    CHECK(calls == "<?>");
    CHECK_THROWS_WITH(generate(example(), registry.make(algorithm, "mine")),
                      ContainsSubstring("a wrong array"));
  }
  CHECK_THROWS_WITH(registry.add_handler("verify", {}), ContainsSubstring("is taken"));
}

TEST_CASE("rank tests give the textbook figures") {
  using Sample = std::vector<double>;
  // Two of the 252 ways to split ten ranks are this far apart.
  const cli::RankTest apart = cli::rank_test(Sample{6, 7, 8, 9, 10}, Sample{1, 2, 3, 4, 5});
  CHECK(apart.p == Approx(2.0 / 252));
  CHECK(apart.a_above_b == 1);
  // The ranks are 1 and 3 against 3 and 3, and every split is as uneven.
  const cli::RankTest tied = cli::rank_test(Sample{1, 2}, Sample{2, 2});
  CHECK(tied.p == Approx(1));
  CHECK(tied.a_above_b == 0.25);
  Sample low;
  Sample high;
  for (int i = 0; i < 40; ++i) high.push_back(low.emplace_back(i) + 10.5);
  // U is 435 of 1600, so z is 364.5 over the root of 10800.
  CHECK(cli::rank_test(low, high).p == Approx(4.5247e-4).epsilon(1e-3));
  CHECK(cli::rank_test(Sample(40, 1), Sample(40, 1)).p == 1);
  const Sample corrected = cli::holm(Sample{0.125, 0.0625, 0.1875, 0.75});
  CHECK(corrected == Sample{0.375, 0.25, 0.375, 0.75});
}

}  // namespace
}  // namespace tway::testing
