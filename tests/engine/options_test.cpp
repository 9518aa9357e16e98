// Limits of work and memory, cancellation, and checkpoints.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <sstream>

#include "tests/kernels/back_ends.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

Error::Kind failure_of(const Model& model, const Options& options) {
  try {
    generate(model, options);
  } catch (const Error& error) {
    return error.kind();
  }
  FAIL("no error");
  return {};
}

TEST_CASE("the work of a cancelled run repeats it exactly") {
  const Model model = constrained_model(with_binary({4, 3}, 30), 3, 6);
  std::atomic<bool> cancel = false;
  int reports = 0;
  const auto cancel_later = [&](const Progress& progress) {
    reports += progress.phase == Progress::Phase::kShrinking ? 1 : 0;
    cancel = reports > 1;
  };
  const Result cancelled =
      generate(model, {.seconds = 1e6, .on_progress = cancel_later, .cancel = &cancel});
  CHECK(cancelled.stop == Result::Stop::kCancelled);
  CHECK(verify(model, cancelled.rows).ok());
  CHECK(generate(model, {.work = cancelled.stats.work, .threads = 1}).rows == cancelled.rows);
}

TEST_CASE("a job that cannot give an array says why") {
  const Model model = constrained_model(with_binary({4, 3}, 30), 3, 6);
  const std::atomic<bool> cancel = true;
  CHECK(failure_of(model, {.cancel = &cancel}) == Error::Kind::kInterrupted);
  CHECK(failure_of(model, {.memory = 1000}) == Error::Kind::kTooLarge);
  CHECK(failure_of(model, {.effort = 10}) == Error::Kind::kBadInput);
  CHECK(failure_of(constrained_model(std::vector<Value>(40, 50), 12, 0), {}) ==
        Error::Kind::kTooLarge);
}

TEST_CASE("a first array that is far out of reach is refused with its size") {
  const Model tall = constrained_model(std::vector<Value>(24, 14), 6, 0);
  constexpr std::uint64_t kPlenty = std::uint64_t{1} << 40;
  CHECK_THROWS_WITH(generate(tall, {.memory = kPlenty}),
                    ContainsSubstring("e+07 rows, and a first array"));
  const Model wide = constrained_model(with_binary({}, 400), 6, 0);
  CHECK(failure_of(wide, {.seconds = 60, .threads = 1, .memory = kPlenty}) ==
        Error::Kind::kTooLarge);
  const std::atomic<bool> cancel = true;
  CHECK(failure_of(tall, {.seconds = 1e9, .memory = kPlenty, .cancel = &cancel}) ==
        Error::Kind::kInterrupted);
}

TEST_CASE("the work of a run with lanes, starters and bounds repeats it on any threads") {
  const Model model = GENERATE(constrained_model(std::vector<Value>(9, 3), 3, 0),
                               constrained_model(with_binary({5, 5, 5, 4, 4, 4, 4, 4}, 6), 2, 2));
  const Result first = generate(model, {.effort = 3});
  CHECK(verify(model, first.rows).ok());
  CHECK(generate(model, {.work = first.stats.work, .threads = 1}).rows == first.rows);
}

TEST_CASE("little memory gives the same first array") {
  // The first has lists, and the second tables, of several times the limit.
  const auto [model, bytes] =
      GENERATE(std::pair(constrained_model(with_binary({3, 3}, 38), 4, 6), 170'000),
               std::pair(constrained_model(with_binary({}, 16), 6, 0), 110'000));
  const Result roomy = generate(model, {.effort = 0});
  CHECK(generate(model, {.effort = 0, .memory = bytes}).rows == roomy.rows);
}

TEST_CASE("with too little memory to shrink, the first array is kept") {
  const Model model = constrained_model(std::vector<Value>(8, 12), 2, 0);
  const Result result = generate(model, {.memory = 35'000});
  CHECK(result.stop == Result::Stop::kOutOfMemory);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("more rows cover more, and few rows beat the start of a full array") {
  const Model model = constrained_model(with_binary({5, 4, 3}, 20), 3, 4);
  const Array full = generate(model, {.effort = 0}).rows;
  std::uint64_t covered = 0;
  for (const std::size_t most : {5, 20, 50}) {
    const Result result = generate(model, {.effort = 2, .max_rows = most});
    CHECK(result.rows.size() == most);
    CHECK_FALSE(result.complete);
    Array start;
    while (start.size() < most) start.push_back(full[start.size()]);
    CHECK(verify(model, result.rows).covered > std::max(covered, verify(model, start).covered));
    covered = verify(model, result.rows).covered;
  }
}

TEST_CASE("a run goes on from any of its checkpoints as if it had never stopped") {
  const auto [model, most] =
      GENERATE(std::pair(constrained_model(with_binary({4, 3}, 40), 4, 6), 1000),
               std::pair(constrained_model({9, 8, 8, 7, 7, 6}, 3, 3), 1000),
               std::pair(constrained_model(with_binary({4, 3}, 12), 3, 3), 30));
  std::vector<std::string> saved;
  const Options options{.work = 45'000'000, .max_rows = most};
  Options saving = options;
  saving.checkpoint_seconds = 0;
  saving.on_checkpoint = [&](std::string_view bytes) { saved.emplace_back(bytes); };
  const Result whole = generate(model, saving);
  REQUIRE(saved.size() > 5);
  for (const std::size_t index :
       {std::size_t{1}, saved.size() * 2 / 3, saved.size() - 2, saved.size() - 1}) {
    CAPTURE(index, saved.size());
    Options resuming = options;
    resuming.resume = saved[index];
    const Result resumed = generate(model, resuming);
    CHECK(resumed.rows == whole.rows);
    CHECK(resumed.stats.moves == whole.stats.moves);
  }
}

Model stored_model() {
  Model model = model_of_sizes({3, 3, 3, 2, 2, 2});
  model.constraints = {{.condition = implies(is(0, 0), is(3, 1) || !is(4, 0))}};
  model.required = {{2, kUnset, 2, 0, 0, kUnset}};
  return model;
}

std::string stored_checkpoint() {
  std::ostringstream bytes;
  bytes << std::ifstream(TWAY_TEST_DATA "/version-1.checkpoint", std::ios::binary).rdbuf();
  return bytes.str();
}

TEST_CASE("a stored checkpoint of format 1 opens, whatever the seed") {
  const Model model = stored_model();
  const std::string bytes = stored_checkpoint();
  const std::uint64_t seed = GENERATE(1, 2);
  const Result result = generate(model, {.effort = 0, .seed = seed, .resume = bytes});
  CHECK(result.rows.size() == 9);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("a checkpoint of another model, or a damaged one, is refused") {
  Model model = stored_model();
  std::string bytes = stored_checkpoint();
  CHECK_THROWS_WITH(generate(model, {.resume = "p1,p2\n0,1\n"}),
                    ContainsSubstring("not one of tway's"));
  CHECK_THROWS_WITH(generate(model, {.resume = std::string_view(bytes).substr(0, 100)}),
                    ContainsSubstring("damaged"));
  CHECK_THROWS_WITH(generate(model, {.max_rows = 5, .resume = bytes}),
                    ContainsSubstring("another limit"));
  Model stronger = model;
  stronger.strength = 3;
  CHECK_THROWS_WITH(generate(stronger, {.resume = bytes}), ContainsSubstring("another model"));
  Model freer = model;
  freer.constraints.clear();
  CHECK_THROWS_WITH(generate(freer, {.resume = bytes}), ContainsSubstring("another model"));
  bytes[bytes.size() / 2] ^= 1;
  CHECK_THROWS_WITH(generate(model, {.resume = bytes}), ContainsSubstring("damaged"));
  bytes[8] = 9;
  CHECK_THROWS_WITH(generate(model, {.resume = bytes}), ContainsSubstring("format version 9"));
}

}  // namespace
}  // namespace tway::testing
