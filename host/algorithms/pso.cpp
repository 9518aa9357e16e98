// Particle swarm optimisation: a row at a time, the best that a swarm of rows finds.
#include <cstring>
#include <numeric>

#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"

namespace tway {
namespace {

// After this many swarms that cover nothing, one particle starts from a missing tuple. Without
// that, a tuple that random rows hardly ever hold would keep the run going for ever.
constexpr int kFruitlessSwarms = 20;

struct SwarmSettings {
  explicit SwarmSettings(Settings& settings)
      : particles(settings.whole_number("particles", 80, 1, 100'000)),
        rounds(settings.whole_number("rounds", 250, 1)),
        patience(settings.whole_number("patience", 21, 1)),
        inertia(static_cast<float>(settings.number("inertia", 0.9, 0, 10))),
        pull(static_cast<float>(settings.number("pull", 1.3, 0, 10))),
        penalty(settings.number("penalty", 0.5, 0, 1e9)) {}

  int particles, rounds, patience;
  float inertia, pull;
  double penalty;
};

class Swarm {
 public:
  Swarm(Run& run, Handler& handler, const SwarmSettings& settings)
      : run_(run),
        core_(run.core()),
        handler_(handler),
        settings_(settings),
        columns_(core_.columns()),
        positions_(columns_, std::vector<Value>(columns_ * settings.particles)),
        bests_(positions_),
        velocities_(columns_ * settings.particles),
        best_fitness_(settings.particles),
        order_(columns_),
        draws_(2 * columns_ + 3) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// A row with no penalty that covers something, if the swarm finds one.
  std::optional<std::vector<Value>> search(bool starts_from_a_tuple) {
    scatter(starts_from_a_tuple);
    std::vector<Value> leader(positions_[0].begin(), positions_[0].end());
    double leading = -1;
    for (int round = 1, idle = 0;; ++round) {
      run_.poll();
      const std::vector<std::uint64_t> covered = core_.scorer.score(core_.missing(), positions_);
      const std::vector<std::uint64_t> penalties = handler_.penalties(positions_);
      ++idle;
      for (int particle = 0; particle < settings_.particles; ++particle) {
        const double fitness = static_cast<double>(covered[particle]) -
                               settings_.penalty * static_cast<double>(penalties[particle]);
        if (fitness > leading && penalties[particle] == 0) {
          std::ranges::copy(positions_[particle], leader.begin());
          leading = fitness;
          idle = 0;
        }
        if (round == 1 || fitness >= best_fitness_[particle]) {
          std::ranges::copy(positions_[particle], bests_.edit(particle).begin());
          best_fitness_[particle] = fitness;
        }
      }
      const bool all_new = leading >= core_.census.total.sets;
      if (all_new || round >= settings_.rounds || idle >= settings_.patience) break;
      for (int particle = 0; particle < settings_.particles; ++particle) fly(particle, leader);
      const std::vector<bool> valid = handler_.are_valid(positions_);
      for (int particle = 0; particle < settings_.particles; ++particle) {
        if (!valid[particle]) redraw(particle, false, {});
      }
    }
    if (leading > 0) return leader;
    return std::nullopt;
  }

 private:
  void scatter(bool starts_from_a_tuple) {
    for (int particle = 0; particle < settings_.particles; ++particle) {
      const bool from_tuple = starts_from_a_tuple && particle == 0;
      redraw(particle, true, from_tuple ? core_.missing()[0] : std::span<const Literal>());
    }
    for (float& velocity : velocities_)
      velocity = static_cast<float>(2 * random_fraction(core_.random) - 1);
  }

  void redraw(int particle, bool without_penalty, std::span<const Literal> start) {
    const std::span<Value> row = positions_.edit(particle);
    std::ranges::fill(row, kUnset);
    core_.put(start, row);
    shuffle_tuples(order_, 1, core_.random);
    fill_in_order(core_, row, order_,
                  [&](Column column) { return admits(handler_, row, column, without_penalty); });
  }

  void fly(int particle, const std::vector<Value>& leader) {
    // Sixteen bits for each factor, so that one draw serves two columns and the loop is vectorised.
    kernels::Random random = core_.random;
    for (std::size_t at = 0; at < 2 * columns_; at += 4) {
      const kernels::Word word = random.next();
      std::memcpy(&draws_[at], &word, sizeof word);
    }
    core_.random = random;
    const float pull = settings_.pull / 65536;
    const float inertia = settings_.inertia;
    Value* __restrict const position = positions_.edit(particle).data();
    float* __restrict const velocity = &velocities_[particle * columns_];
    const Value* const best = bests_[particle].data();
    const Value* const sizes = core_.sizes.data();
    const std::uint16_t* const draws = draws_.data();
    for (std::size_t column = 0, columns = columns_; column < columns; ++column) {
      const float pulls =
          static_cast<float>(draws[column]) * static_cast<float>(best[column] - position[column]) +
          static_cast<float>(draws[columns + column]) *
              static_cast<float>(leader[column] - position[column]);
      const auto size = static_cast<float>(sizes[column]);
      const float wanted = inertia * velocity[column] + pull * pulls;
      velocity[column] = kernels::least(kernels::most(wanted, -size / 2), size / 2);
      const auto moved =
          static_cast<Value>(static_cast<float>(position[column]) + velocity[column]);
      position[column] = kernels::least(kernels::most(moved, 0), sizes[column] - 1);
    }
  }

  Run& run_;
  Run::Core& core_;
  Handler& handler_;
  const SwarmSettings& settings_;
  std::size_t columns_;
  Array positions_, bests_;
  std::vector<float> velocities_;
  std::vector<double> best_fitness_;
  std::vector<Column> order_;
  std::vector<std::uint16_t> draws_;
};

class Pso final : public Algorithm {
 public:
  explicit Pso(Settings& settings) : settings_(settings) {}

  [[nodiscard]] bool has_fitness() const override { return true; }

  Array build(Run& run, Handler& handler) override {
    run.core().monitor.require(12.0 * settings_.particles * run.core().columns(), "the swarm");
    strike_invalid(run, handler);
    Swarm swarm(run, handler, settings_);
    Array rows;
    for (int fruitless = 0; run.missing() != 0; ++fruitless) {
      const std::optional<std::vector<Value>> row = swarm.search(fruitless == kFruitlessSwarms);
      if (!row && fruitless == kFruitlessSwarms) refuse_dead_end();
      if (!row) continue;
      rows.push_back(*row);
      run.cover(*row);
      fruitless = -1;
    }
    return rows;
  }

 private:
  SwarmSettings settings_;
};

}  // namespace

std::unique_ptr<Algorithm> make_pso(Settings& settings) { return std::make_unique<Pso>(settings); }

}  // namespace tway
