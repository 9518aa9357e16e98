// Prints, for some factory trees, the number of cases and the time to the first and to the last.
// Usage: factory_trees [PART OF A NAME [EFFORT]]
#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tway/factory.hpp>
#include <vector>

namespace {

using Number = tway::Factory<int>;
using Numbers = std::vector<Number>;

Number levels(int count) {
  std::vector<int> all;
  while (std::ssize(all) < count) all.push_back(static_cast<int>(all.size()));
  return tway::values_in(all);
}

Number joined(const Numbers& children) {
  return tway::combine([](const std::vector<int>& parts) { return parts.front(); }, children);
}

Number flat(int leaves, int count) { return joined(Numbers(leaves, levels(count))); }

/// Records of five leaves, of which the last three are alternatives.
Number records(int leaves) {
  const Number choice = tway::one_of(levels(1), flat(2, 3));
  return joined(Numbers(leaves / 5, joined({levels(2), levels(4), choice})));
}

/// Halves within halves, which at every third level are alternatives.
Number nested(int leaves, int depth = 0) {
  if (leaves == 1) return levels(3);
  const Numbers halves{nested(leaves / 2, depth + 1), nested(leaves - leaves / 2, depth + 1)};
  return depth % 3 == 1 ? tway::one_of(halves) : joined(halves);
}

Number strings(int longest) {
  if (longest == 0) return tway::just(0);
  return tway::one_of(tway::just(0), joined({levels(26), strings(longest - 1)}));
}

Number deferred_strings() {
  return tway::one_of(tway::just(0), joined({levels(26), tway::defer(deferred_strings)}));
}

Number expressions() {
  const Number operand = tway::defer(expressions);
  return tway::one_of(levels(3), joined({operand, levels(4), operand}));
}

bool has_no_run_of_three(const tway::Assignment& operations) {
  for (const auto& level : operations) {
    const auto repeats = [&](int offset) {
      const auto* other = operations.find(level.leaf + offset);
      return other != nullptr && other->index == level.index;
    };
    if (repeats(1) && repeats(2)) return false;
  }
  return true;
}

/// Throws for one setting of three of its leaves.
Number throwing(int leaves) {
  const auto make = [](const std::vector<int>& parts) {
    if (parts[1] == 0 && parts[4] == 1 && parts[7] == 2) throw std::invalid_argument("no");
    return 0;
  };
  return tway::combine(make, Numbers(leaves, levels(3))).auto_filter();
}

struct Subject {
  std::string_view name;
  Number tree;
  int strength;
};

void measure(const Subject& subject, const tway::CaseOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const auto elapsed = [&] {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  };
  double first = 0;
  std::size_t count = 0;
  for ([[maybe_unused]] const int value : tway::cases(subject.tree, subject.strength, options)) {
    if (count++ == 0) first = elapsed();
  }
  const double cpu = 1000.0 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  fmt::print("{:<34}{:>2}{:>8}{:>11.1f}{:>11.1f}{:>11.1f}\n", subject.name, subject.strength, count,
             first, elapsed(), cpu);
}

}  // namespace

int main(int argc, char** argv) try {
  tway::CaseOptions options;
  if (argc > 2) options.effort = std::stoi(argv[2]);
  const std::vector<Subject> subjects{
      {"20 leaves of 4 levels", flat(20, 4), 2},
      {"20 leaves of 4 levels", flat(20, 4), 3},
      {"20 leaves with alternatives", records(20), 3},
      {"200 leaves of 4 levels", flat(200, 4), 3},
      {"200 leaves with alternatives", records(200), 3},
      {"200 leaves in 8 wide alternatives",
       joined(Numbers(4, tway::one_of(flat(25, 3), flat(25, 3)))), 3},
      {"200 leaves in nested alternatives", nested(200), 3},
      {"200 leaves in 20 capped groups", joined(Numbers(20, flat(10, 3).capped(1))), 2},
      {"strings, unrolled", strings(5), 3},
      {"strings, deferred", deferred_strings().deferral_budget(5), 3},
      {"key and operations", joined({levels(5), flat(10, 4)}), 4},
      {"key and operations, filtered", joined({levels(5), flat(10, 4).filter(has_no_run_of_three)}),
       4},
      {"expressions, one operator",
       tway::one_of(levels(3), joined({levels(3), levels(4), levels(3)})), 2},
      {"expressions, budget 3", expressions().deferral_budget(3), 2},
      {"20 leaves under an auto filter", throwing(20), 2}};
  fmt::print("{:<34}{:>2}{:>8}{:>11}{:>11}{:>11}\n", "tree", "t", "cases", "first, ms", "all, ms",
             "CPU, ms");
  for (const Subject& subject : subjects) {
    if (argc < 2 || subject.name.find(argv[1]) != std::string_view::npos) measure(subject, options);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
