// An algorithm that adds, each time, the best of some random valid rows that hold a missing tuple.
//
//   tway compare MODEL --plugin build/examples/libown_algorithm.so --algorithms aetg,sampling
#include <algorithm>
#include <tway/methods.hpp>

namespace {

class Sampling : public tway::Algorithm {
 public:
  explicit Sampling(tway::Settings& settings) : samples_(settings.whole_number("samples", 64, 1)) {}

  tway::Array build(tway::Run& run, tway::Handler& handler) override {
    run.strike_if([&](tway::Row tuple) { return !handler.is_valid(tuple); });
    tway::Array rows;
    while (run.missing() > 0) {
      tway::Array candidates;
      for (int sample = 0; sample < samples_; ++sample) {
        candidates.push_back(run.missing_tuple(run.random_below(static_cast<int>(run.missing()))));
        run.fill(candidates.edit(sample), handler);
      }
      const auto scores = run.new_tuples(candidates);
      const tway::Row best = candidates[std::ranges::max_element(scores) - scores.begin()];
      rows.push_back(best);
      run.cover(best);
    }
    return rows;
  }

 private:
  int samples_;
};

}  // namespace

void tway_register(tway::Registry& registry) {
  registry.add_algorithm(
      "sampling", [](tway::Settings& settings) { return std::make_unique<Sampling>(settings); });
}
