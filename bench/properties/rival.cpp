#include "rival.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <string>
#include <vector>

namespace tway::bench {
namespace {

template <class Test>
bool passes(int cases, std::uint64_t seed, Test test) {
  rc::detail::TestParams parameters;
  parameters.seed = seed;
  parameters.maxSuccess = cases;
  parameters.disableShrinking = true;
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkTestable(test, rc::detail::TestMetadata(), parameters, silent)
      .template is<rc::detail::SuccessResult>();
}

/// As its manual advises: a range grows with the size of the case, unless it stands for choices.
rc::Gen<std::int64_t> generator_of(const Input& input) {
  if (input.min == INT32_MIN)
    return rc::gen::cast<std::int64_t>(rc::gen::arbitrary<std::int32_t>());
  const auto range = rc::gen::inRange(input.min, input.max + 1);
  return input.is_choice ? rc::gen::resize(rc::kNominalSize, range) : range;
}

}  // namespace

std::uint64_t rival_cases_to_find(const ValueFault& fault, std::uint64_t seed, std::uint64_t most) {
  std::vector<rc::Gen<std::int64_t>> generators;
  for (const Input& input : fault.inputs) generators.push_back(generator_of(input));
  std::uint64_t cases = 0;
  const auto test = [&] {
    std::vector<std::int64_t> values;
    for (const auto& generator : generators) values.push_back(*generator);
    ++cases;
    return !fault.shows(values);
  };
  while (cases < most && passes(100, seed * most + cases, test)) {
  }
  return cases;
}

void rival_check(Shape shape, int cases, std::uint64_t seed, Work& work) {
  const auto run = [&](auto test) { passes(cases, seed, test); };
  if (shape == Shape::kOneInteger) run([&](int) { return work.add(1); });
  if (shape == Shape::kTwoIntegers) run([&](int, int) { return work.add(2); });
  if (shape == Shape::kFiveFields) run([&](int, int, int, bool, bool) { return work.add(5); });
  if (shape == Shape::kVector) run([&](const std::vector<int>& v) { return work.add(v.size()); });
  if (shape == Shape::kString) run([&](const std::string& text) { return work.add(text.size()); });
}

}  // namespace tway::bench
