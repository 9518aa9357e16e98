// Times the GPU against all of its host's cores, and fails if their results differ.
//
//   gpu_ratios MODEL [STRENGTH [cpu]]
//
// Scoring runs at one below STRENGTH, which defaults to 5. "cpu" puts the CPU on both sides, which
// tries this program out where there is no GPU.
#include <fmt/format.h>

#include <chrono>
#include <span>

#include "engine/problem.hpp"
#include "kernels/executor.hpp"
#include "tway/formats.hpp"
#include "tway/methods.hpp"
#include "tway/score.hpp"

namespace tway {
namespace {

constexpr int kCandidates = 4096;
constexpr int kSmallSearches = 1000;
constexpr double kShrinkSeconds = 10;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Comparison {
 public:
  Comparison(Model model, Device device) : model_(std::move(model)), device_(device) {
    if (device == Device::kCuda) facts_ = kernels::gpu_facts();
    fmt::print(
        "{}\n\n| Job | CPU s | Device s | Ratio | Target | Share of integer peak | Same result |\n"
        "| --- | --- | --- | --- | --- | --- | --- |\n",
        facts_.name);
  }

  [[nodiscard]] bool all_same() const { return all_same_; }

  // The operations counted are the least that the scan's filter needs: an AND and a minimum for a
  // tuple that should have one holder, and twice that for one that should have two.

  void grow_and_shrink() {
    std::string first_array;
    const auto save = [&](std::string_view bytes) { first_array = bytes; };
    const Result cpu =
        generate(model_, {.effort = 0, .device = Device::kCpu, .on_checkpoint = save});
    const Result gpu = generate(model_, {.effort = 0, .device = device_});
    report("first array", cpu.stats.first_seconds, gpu.stats.first_seconds, 10,
           2 * static_cast<double>(describe(model_).tuples), cpu.rows == gpu.rows);

    // Both sides go on from a search that has begun, so that neither pays for the first count.
    const std::string start = first_array;
    const Result begun = generate(
        model_, {.work = 1, .device = Device::kCpu, .on_checkpoint = save, .resume = start});
    const Result timed = generate(
        model_, {.seconds = kShrinkSeconds, .device = Device::kCpu, .resume = first_array});
    const Result again =
        generate(model_, {.work = timed.stats.work, .device = device_, .resume = first_array});
    const int strength = *model_.strength;
    const double tests =
        2 * static_cast<double>(timed.stats.moves) * choices(columns() - 1, strength - 1) +
        static_cast<double>(begun.rows.size() - timed.rows.size()) * choices(columns(), strength);
    report(fmt::format("{} moves", timed.stats.moves), timed.stats.seconds, again.stats.seconds, 15,
           4 * tests, timed.rows == again.rows);
  }

  void score() {
    Model model = model_;
    model.strength = *model_.strength - 1;
    const auto tuples = static_cast<double>(describe(model).tuples);
    RowScorer cpu(model, Device::kCpu);
    RowScorer gpu(model, device_);
    double covered = 0;
    for (const Row row : generate(model, {.effort = 0}).rows) {
      if (covered >= tuples / 2) break;
      covered += static_cast<double>(cpu.score({{row.begin(), row.end()}})[0].new_tuples);
      cpu.add(row);
      gpu.add(row);
    }
    Array candidates;
    kernels::Random random(1);
    for (std::vector<Value> row(columns()); candidates.size() < kCandidates;
         candidates.push_back(row)) {
      for (Column column = 0; column < columns(); ++column)
        row[column] = random.below(model.value_count(column));
    }
    std::vector<RowScore> expected;
    std::vector<RowScore> scores;
    const double cpu_seconds = seconds_of([&] { expected = cpu.score(candidates); });
    const double gpu_seconds = seconds_of([&] { scores = gpu.score(candidates); });
    report(fmt::format("scoring {} rows", kCandidates), cpu_seconds, gpu_seconds, 20,
           2.0 * kCandidates * choices(columns(), *model.strength), scores == expected);
  }

  void small_searches() {
    constexpr int kColumns = 30;
    Model model = model_of_sizes(std::vector<Value>(kColumns, 3));
    model.strength = 3;
    std::vector<Task> tasks;
    while (tasks.size() < kSmallSearches) {
      tasks.push_back({.model = &model, .options = {.work = 20'000'000, .seed = tasks.size()}});
    }
    std::vector<Outcome> expected;
    std::vector<Outcome> outcomes;
    const double cpu_seconds = seconds_of([&] { expected = generate_many(tasks, Device::kCpu); });
    const double gpu_seconds = seconds_of([&] { outcomes = generate_many(tasks, device_); });
    bool same = true;
    double moves = 0;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      same &= std::get<Result>(outcomes[i]).rows == std::get<Result>(expected[i]).rows;
      moves += static_cast<double>(std::get<Result>(expected[i]).stats.moves);
    }
    report(fmt::format("{} small searches", kSmallSearches), cpu_seconds, gpu_seconds, 10,
           8 * moves * choices(kColumns - 1, 2), same);
  }

  /// End to end, at two below the strength.
  void pairing(const char* algorithm, const char* handler) {
    Model model = model_;
    model.strength = std::max(2, *model_.strength - 2);
    const auto run_on = [&](Device device) {
      return generate(model, Registry().make(algorithm, handler), {.device = device});
    };
    const Result cpu = run_on(Device::kCpu);
    const Result gpu = run_on(device_);
    report(fmt::format("{} with {}", algorithm, handler), cpu.stats.seconds, gpu.stats.seconds, 10,
           0, cpu.rows == gpu.rows);
  }

 private:
  [[nodiscard]] int columns() const { return static_cast<int>(model_.parameters.size()); }

  void report(const std::string& job, double cpu, double gpu, int target, double operations,
              bool same) {
    const double peak = facts_.integer_ops_per_second;
    fmt::print(
        "| {} | {:.3f} | {:.3f} | {:.2f} | {} | {} | {} |\n", job, cpu, gpu, cpu / gpu, target,
        peak > 0 && operations > 0 ? fmt::format("{:.2f}%", 100 * operations / gpu / peak) : "-",
        same ? "yes" : "NO");
    all_same_ &= same;
  }

  Model model_;
  Device device_;
  kernels::GpuFacts facts_{.name = "The CPU against itself", .integer_ops_per_second = 0};
  bool all_same_ = true;
};

}  // namespace
}  // namespace tway

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.empty()) throw std::runtime_error("usage: gpu_ratios MODEL [STRENGTH [cpu]]");
  tway::Model model = tway::load_model(arguments[0]).model;
  model.strength = arguments.size() > 1 ? std::stoi(arguments[1]) : 5;
  tway::Comparison comparison(std::move(model),
                              arguments.back() == "cpu" ? tway::Device::kCpu : tway::Device::kCuda);
  comparison.grow_and_shrink();
  comparison.score();
  comparison.small_searches();
  comparison.pairing("aetg", "verify");
  comparison.pairing("pso", "tolerate");
  return comparison.all_same() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpu_ratios: %s\n", error.what());
  return 2;
}
