// Simulated annealing of a whole array.
#include <cmath>

#include "algorithms/board.hpp"
#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"

namespace tway {
namespace {

constexpr int kMovesPerCooling = 10;
// Skipped changes are not moves, and where nearly all are invalid there must still be an end.
constexpr std::int64_t kDrawsPerMove = 100;

class Annealing final : public Algorithm {
 public:
  explicit Annealing(Settings& settings)
      : moves_(settings.whole_number("moves", 200'000, 1)),
        retries_(settings.whole_number("retries", 1, 0)),
        temperature_(settings.number("temperature", 0.2, 0, 1e9)),
        cooling_(settings.number("cooling", 0.999999, 0, 1)),
        penalty_(settings.number("penalty", 4, 0, 1e9)) {}

  [[nodiscard]] bool has_fitness() const override { return true; }

  Array build(Run& run, Handler& handler) override {
    strike_invalid(run, handler);
    return search_sizes(
        run, [&](int rows, bool clean) { return attempt(run, handler, rows, clean); }, retries_,
        true);
  }

 private:
  std::optional<Array> attempt(Run& run, Handler& handler, int rows, bool clean) const {
    Run::Core& core = run.core();
    Array start(core.columns(),
                std::vector(static_cast<std::size_t>(rows) * core.columns(), kUnset));
    for (int row = 0; row < rows; ++row) {
      clean ? fill_from_the_left(core, start.edit(row), handler, true)
            : run.fill(start.edit(row), handler);
    }
    Board board(core, handler, std::move(start));
    double temperature = temperature_;
    for (std::int64_t draws = 0, moves = 0; !board.solved(); ++draws) {
      if (moves == moves_ || draws == kDrawsPerMove * moves_) return std::nullopt;
      if (draws % 256 == 0) run.poll();
      const CellMove drawn = board.random_move();
      const std::optional<CellMove> move = board.weigh(drawn.row, drawn.column, drawn.value);
      if (!move) continue;
      const double worsening = move->effect(penalty_);
      if (worsening <= 0 || random_fraction(core.random) < std::exp(-worsening / temperature))
        board.apply(*move);
      if (++moves % kMovesPerCooling == 0) temperature *= cooling_;
    }
    return board.rows();
  }

  int moves_, retries_;
  double temperature_, cooling_, penalty_;
};

}  // namespace

std::unique_ptr<Algorithm> make_sa(Settings& settings) {
  return std::make_unique<Annealing>(settings);
}

}  // namespace tway
