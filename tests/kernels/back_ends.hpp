// Every way to run the kernels, by name, and a job on one of them.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <memory>
#include <string>
#include <vector>

#include "engine/job.hpp"
#include "tests/kernels/stand_in.hpp"
#include "tests/support/random.hpp"

namespace tway::testing {

inline constexpr const char* kStandIn = "stand-in";
inline constexpr const char* kGpu = "GPU";

/// "all cores", or an instruction set on one thread, or one of the two above. Skips without a GPU.
inline std::unique_ptr<kernels::Executor> back_end(const std::string& name) {
  if (name == kStandIn) return make_stand_in();
  if (name == "all cores") return kernels::make_cpu_executor(0);
  if (name != kGpu) return kernels::make_cpu_executor(1, name);
  try {
    return kernels::make_cuda_executor();
  } catch (const kernels::DeviceError& error) {
    SKIP(error.what());
  }
  return nullptr;
}

inline std::vector<std::string> cpu_back_ends() {
  std::vector<std::string> names = kernels::simd_targets();
  names.emplace_back("all cores");
  return names;
}

inline Result run_on(kernels::Executor& executor, const Model& model, const Options& options,
                     const Overrides& overrides = {}, const Array& start = {}) {
  const auto cpu = kernels::make_cpu_executor(1);
  return Job(model, options, overrides)
      .run(start, {.cpu = executor.on_host() ? executor : *cpu, .main = executor});
}

/// Columns of these sizes, with seeded forbidden pairs and triples that leave value 0 alone, so
/// that there is always a valid row.
inline Model constrained_model(const std::vector<Value>& sizes, int strength, int rules) {
  Model model = model_of_sizes(sizes);
  model.strength = strength;
  Random random(sizes.size());
  for (int rule = 0; rule < rules; ++rule) {
    std::vector<Condition> cells;
    for (int count = random.between(2, 3); count > 0; --count) {
      const Column column = random.below(std::ssize(sizes));
      cells.push_back(is(column, cells.empty() ? sizes[column] - 1 : random.below(sizes[column])));
    }
    model.constraints.push_back({.condition = !all_of(cells)});
  }
  return model;
}

/// `count` columns of two values after these.
inline std::vector<Value> with_binary(std::vector<Value> sizes, int count) {
  sizes.insert(sizes.end(), count, 2);
  return sizes;
}

}  // namespace tway::testing
