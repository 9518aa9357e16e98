// Whole runs must give the scalar kernels' rows on every back end.
#include "tests/kernels/back_ends.hpp"

#include <future>

#include "engine/many.hpp"
#include "engine/scorer.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_model.hpp"

namespace tway::testing {
namespace {

void check_same_rows(const std::vector<std::string>& names, const Model& model, std::uint64_t work,
                     const Overrides& overrides = {}) {
  const Options options{.work = work};
  const Result expected = run_on(*back_end("scalar"), model, options, overrides);
  for (const std::string& name : names) {
    CAPTURE(name, model.parameters.size());
    const Result result = run_on(*back_end(name), model, options, overrides);
    CHECK(result.rows == expected.rows);
    CHECK(result.stats.moves == expected.stats.moves);
    CHECK(result.stats.work == expected.stats.work);
  }
}

void check_random_models(const std::vector<std::string>& names, int count, std::uint64_t work) {
  for (int seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    const Model model = random_model(seed);
    if (valid_rows(model).empty()) continue;
    check_same_rows(names, model, work,
                    {.by_rows = seed % 4 == 0, .by_lists = true, .counts_tuples = false});
  }
}

void check_middling_models(const std::vector<std::string>& names) {
  check_same_rows(names, constrained_model(with_binary({5, 4, 3}, 70), 3, 12), 5'000'000);
  check_same_rows(names, constrained_model(with_binary({3, 3}, 45), 4, 9), 8'000'000);
  check_same_rows(names, constrained_model(with_binary({4, 4}, 11), 6, 3), 8'000'000,
                  {.by_lists = true, .counts_tuples = false});
  check_same_rows(names, constrained_model(std::vector<Value>(9, 5), 3, 0), 2'000'000,
                  {.by_lists = true, .counts_tuples = false});
}

void check_many(kernels::Executor* gpu) {
  const Model small = constrained_model(with_binary({3, 3, 3, 3, 3}, 6), 2, 3);
  const Model other = constrained_model(with_binary({}, 7), 3, 0);
  Model impossible = small;
  impossible.constraints.push_back({.condition = any_of({})});
  std::vector<Task> tasks;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    tasks.push_back(
        {.model = seed == 2 ? &other : &small, .options = {.work = 100'000, .seed = seed}});
  }
  tasks.push_back({.model = &impossible});
  const std::vector<Outcome> outcomes = run_many(tasks, 0, gpu);
  REQUIRE(outcomes.size() == tasks.size());
  for (std::size_t i = 0; i + 1 < tasks.size(); ++i) {
    const auto& result = std::get<Result>(outcomes[i]);
    CHECK(result.rows == run_on(*back_end("scalar"), *tasks[i].model, tasks[i].options).rows);
    CHECK(result.stats.device == (gpu == nullptr ? Device::kCpu : Device::kCuda));
  }
  CHECK(std::get<Error>(outcomes.back()).kind() == Error::Kind::kNoValidRow);
}

TEST_CASE("every instruction set and thread count gives the same rows") {
  check_random_models(cpu_back_ends(), 60, 200'000);
  check_middling_models(cpu_back_ends());
}

TEST_CASE("the stand-in gives the same rows") {
  check_random_models({kStandIn}, 24, 30'000);
  check_same_rows({kStandIn}, constrained_model(with_binary({3, 3}, 10), 4, 4), 600'000,
                  {.by_lists = true});
}

TEST_CASE("a GPU gives the same rows") {
  back_end(kGpu);
  check_random_models({kGpu}, 60, 200'000);
  check_middling_models({kGpu});
}

// Small enough for compute-sanitizer.
TEST_CASE("a short run of every kernel on a GPU") {
  const auto gpu = back_end(kGpu);
  const Model model = constrained_model(with_binary({3, 3}, 28), 4, 4);
  check_same_rows({kGpu}, model, 3'000'000, {.by_lists = true});
  const Model small = constrained_model(with_binary({3}, 9), 3, 2);
  check_same_rows({kGpu}, small, 0, {.by_rows = true});
  const Array rows = generate(small, {.effort = 0}).rows;
  CHECK(Scorer(small, *gpu).score(rows) == RowScorer(small).score(rows));
  check_many(gpu.get());
}

TEST_CASE("many jobs at once give what each gives alone") { check_many(nullptr); }

TEST_CASE("generations at once in one process do not disturb each other") {
  const std::vector<Model> models = {constrained_model(with_binary({3, 3}, 8), 3, 3),
                                     constrained_model(std::vector<Value>(9, 4), 2, 0)};
  const auto job = [&](std::size_t index) {
    return generate(models[index % 2], {.work = 6'000'000, .seed = index / 4, .threads = 1}).rows;
  };
  std::vector<std::future<Array>> running;
  while (running.size() < 6) running.push_back(std::async(std::launch::async, job, running.size()));
  for (std::size_t index = 0; index < running.size(); ++index)
    CHECK(running[index].get() == job(index));
}

TEST_CASE("many jobs at once on the stand-in") { check_many(back_end(kStandIn).get()); }

TEST_CASE("a checkpoint goes between the CPU and the stand-in") {
  const Model model = constrained_model(with_binary({3, 3}, 8), 3, 3);
  const Result whole = run_on(*back_end("scalar"), model, {.work = 300'000});
  std::string saved;
  const auto save = [&](std::string_view bytes) { saved = bytes; };
  run_on(*back_end("scalar"), model, {.work = 100'000, .on_checkpoint = save});
  const std::string from_cpu = saved;
  run_on(*back_end(kStandIn), model, {.work = 200'000, .on_checkpoint = save, .resume = from_cpu});
  const Result resumed = run_on(*back_end("scalar"), model, {.work = 300'000, .resume = saved});
  CHECK(resumed.rows == whole.rows);
  CHECK(resumed.stats.moves == whole.stats.moves);
}

TEST_CASE("after a fault of the stand-in, the best array is kept") {
  const Model model = constrained_model(with_binary({3, 3}, 8), 3, 3);
  const Result result = run_on(*make_stand_in(0), model, {});
  CHECK(result.stop == Result::Stop::kDeviceFailed);
  CHECK(result.device_error == "the stand-in has failed");
  CHECK(covered_tuples(model, result.rows) == goal_tuples(model));
}

TEST_CASE("only a long job is worth starting a GPU for") {
  const Options options;
  const Model small = model_of_sizes(std::vector<Value>(10, 4));
  const Model large = constrained_model(with_binary({}, 200), 6, 0);
  CHECK_FALSE(worth_a_gpu(Job(small, options).cost(), 1));
  CHECK(worth_a_gpu(Job(large, options).cost(), 16));
}

}  // namespace
}  // namespace tway::testing
