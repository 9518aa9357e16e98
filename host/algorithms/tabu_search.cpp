// Tabu search of a whole array. It may not return to any of its recent arrays, which it knows by
// their hashes.
#include <deque>

#include "algorithms/board.hpp"
#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"

namespace tway {
namespace {

constexpr int kLongestDefaultTabu = 5000;
// Looking at all of them would make the start of a tall array quadratic.
constexpr std::size_t kMostPredecessors = 1000;

struct TabuSettings {
  explicit TabuSettings(Settings& settings)
      : moves(settings.whole_number("moves", 80'000, 1)),
        retries(settings.whole_number("retries", 3, 0)),
        tabu(settings.whole_number("tabu", -1, 0, 10'000'000)),
        samples(settings.whole_number("samples", 10, 1, 100'000)),
        seconds(settings.number("seconds", 600, 0, 1e9)),
        penalty(settings.number("penalty", 4, 0, 1e9)) {}

  int moves, retries;
  int tabu;  ///< negative if it follows from the array's size
  int samples;
  double seconds, penalty;
};

/// Each row is the one of some random valid rows that is farthest from its nearest predecessor.
Array spread_rows(Run& run, Handler& handler, int count, int samples, bool clean) {
  const int columns = run.core().columns();
  Array rows;
  std::vector<Value> farthest;
  while (std::ssize(rows) < count) {
    run.poll();
    for (int sample = 0, most = -1; sample < samples; ++sample) {
      std::vector<Value> candidate(columns, kUnset);
      fill_from_the_left(run.core(), candidate, handler, clean);
      int nearest = columns;
      for (std::size_t index = rows.size() - std::min(rows.size(), kMostPredecessors);
           index < rows.size() && nearest > most; ++index) {
        const Row row = rows[index];
        int distance = 0;
        for (Column column = 0; column < columns; ++column)
          distance += row[column] != candidate[column] ? 1 : 0;
        nearest = std::min(nearest, distance);
      }
      if (nearest <= most) continue;
      most = nearest;
      farthest = std::move(candidate);
    }
    rows.push_back(farthest);
  }
  return rows;
}

class Walk {
 public:
  Walk(Run& run, Handler& handler, const TabuSettings& settings, int rows, bool clean)
      : run_(run),
        core_(run.core()),
        handler_(handler),
        settings_(settings),
        board_(core_, handler, spread_rows(run, handler, rows, settings.samples, clean)),
        tabu_length_(settings.tabu >= 0
                         ? settings.tabu
                         : std::min<std::int64_t>(kLongestDefaultTabu,
                                                  std::int64_t{rows} * core_.columns() *
                                                      std::ranges::max(core_.sizes) / 10)) {}

  std::optional<Array> finish() {
    const double deadline = core_.monitor.seconds() + settings_.seconds;
    for (int moves = 0; !board_.solved(); ++moves) {
      if (moves == settings_.moves) return std::nullopt;
      if (moves % 64 == 0) {
        run_.poll();
        if (core_.monitor.seconds() > deadline) return std::nullopt;
      }
      std::optional<CellMove> move = board_.penalty() != 0 ? repairing_move() : covering_move();
      if (board_.penalty() == 0 && (!move || move->more_missing == 0)) move = sampled_move();
      if (move) apply(*move);
    }
    return board_.rows();
  }

 private:
  [[nodiscard]] kernels::Word hash_after(const CellMove& move) const {
    const auto of = [&](Value value) {
      return kernels::scramble(static_cast<kernels::Word>(move.row + 1) << 32 |
                               static_cast<kernels::Word>(core_.literal(move.column, value)));
    };
    return hash_ ^ of(board_.rows()[move.row][move.column]) ^ of(move.value);
  }

  void offer(Lowest<CellMove>& best, const CellMove& change, double worst) {
    const std::optional<CellMove> move = board_.weigh(change.row, change.column, change.value);
    if (!move) return;
    const double effect = move->effect(settings_.penalty);
    if (effect <= worst && best.would_take(effect) && !tabu_.contains(hash_after(*move)))
      best.offer(effect, *move);
  }

  /// The best change to a cell that has a share in the penalty of a random row.
  std::optional<CellMove> repairing_move() {
    int row = 0;
    auto share = static_cast<std::int64_t>(core_.random.next() % board_.penalty());
    while ((share -= board_.penalty_of(row)) >= 0) ++row;
    Lowest<CellMove> best(core_.random);
    for (Column column = 0; column < core_.columns(); ++column) {
      if (handler_.penalty_at(board_.rows()[row], column) == 0) continue;
      for (Value value = 0; value < core_.sizes[column]; ++value)
        offer(best, {.row = row, .column = column, .value = value}, kAnyEffect);
    }
    return best.choice();
  }

  /// The best change of one cell that covers a random missing tuple.
  std::optional<CellMove> covering_move() {
    const std::span<const Literal> tuple = board_.gap(core_.random.below(board_.missing()));
    Lowest<CellMove> best(core_.random);
    for (int row = 0, rows = static_cast<int>(board_.rows().size()); row < rows; ++row) {
      int differences = 0;
      Literal lacking = kFree;
      for (const Literal literal : tuple) {
        const bool held = core_.holds(board_.rows()[row], literal);
        differences += held ? 0 : 1;
        lacking = held ? lacking : literal;
      }
      if (differences != 1) continue;
      const Cell cell = core_.cell[lacking];
      offer(best, {.row = row, .column = cell.column, .value = cell.value}, kAnyEffect);
    }
    return best.choice();
  }

  std::optional<CellMove> sampled_move() {
    Lowest<CellMove> best(core_.random);
    for (int sample = 0; sample < settings_.samples; ++sample) offer(best, board_.random_move(), 0);
    return best.choice();
  }

  void apply(const CellMove& move) {
    tabu_.insert(recent_.emplace_back(hash_));
    if (std::ssize(recent_) > tabu_length_) {
      tabu_.erase(recent_.front());
      recent_.pop_front();
    }
    hash_ = hash_after(move);
    board_.apply(move);
  }

  static constexpr double kAnyEffect = std::numeric_limits<double>::infinity();

  Run& run_;
  Run::Core& core_;
  Handler& handler_;
  const TabuSettings& settings_;
  Board board_;
  std::int64_t tabu_length_;
  kernels::Word hash_ = 0;
  std::deque<kernels::Word> recent_;
  std::unordered_set<kernels::Word> tabu_;
};

class TabuSearch final : public Algorithm {
 public:
  explicit TabuSearch(Settings& settings) : settings_(settings) {}

  [[nodiscard]] bool has_fitness() const override { return true; }

  Array build(Run& run, Handler& handler) override {
    strike_invalid(run, handler);
    return search_sizes(
        run,
        [&](int rows, bool clean) { return Walk(run, handler, settings_, rows, clean).finish(); },
        settings_.retries, false);
  }

 private:
  TabuSettings settings_;
};

}  // namespace

std::unique_ptr<Algorithm> make_ts(Settings& settings) {
  return std::make_unique<TabuSearch>(settings);
}

}  // namespace tway
