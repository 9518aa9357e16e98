// The classic ways to build a covering array, each an algorithm paired with a way to handle
// constraints, as compared by CCAG (Wu et al.). Users can add their own of either.
//
// A run is the handler's `pre`, the algorithm, then the handler's `post`. The algorithm knows the
// constraints only through the handler. Rows have one cell for each of `Run::model()`'s columns,
// hidden ones included, and `kUnset` where a cell is not fixed yet.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/generate.hpp"

namespace tway {

class Handler;

/// What an algorithm and its handler work on: the tuples still to cover, and a seeded generator.
/// The tuples start as all that the goal has, valid or not.
class Run {
 public:
  struct Core;
  explicit Run(Core& core) : core_(core) {}

  /// In plain form; see `lowered`.
  [[nodiscard]] const Model& model() const;

  [[nodiscard]] std::size_t missing() const;
  /// As a partial row. The numbering changes with each `cover` or `strike`.
  [[nodiscard]] std::vector<Value> missing_tuple(std::size_t index) const;
  /// Takes tuples off the goal.
  void strike(std::size_t index);
  void strike_if(const std::function<bool(Row tuple)>& is_invalid);
  void cover(Row row);
  /// How many missing tuples each candidate holds, from the score kernel.
  std::vector<std::uint64_t> new_tuples(const Array& candidates);

  int random_below(int bound);
  /// Fills a valid row's unfixed cells, in random order, with random values that keep it valid.
  void fill(std::span<Value> row, Handler& handler);

  /// Call it often. It throws when the run is cancelled or out of time.
  void poll();
  /// A finished array, which is used if a later `poll` throws.
  void keep(Array rows);

  [[nodiscard]] Core& core() const { return core_; }

 private:
  Core& core_;
};

/// One object serves one run, on one thread. Only `is_valid` must be written: the forms for one
/// cell and for batches follow from it and from `penalty`, and are there to be made quicker.
class Handler {
 public:
  Handler() = default;
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  virtual ~Handler() = default;

  virtual void pre(Run& /*run*/) {}
  virtual void post(Run& /*run*/, Array& /*rows*/) {}

  /// Whether the algorithm may use this row, which may be partial.
  virtual bool is_valid(Row row) = 0;
  /// What the row costs in a fitness function.
  virtual std::uint64_t penalty(Row /*row*/) { return 0; }

  /// `is_valid`, for a row that was valid before its cell in `column` was set or changed.
  virtual bool stays_valid(Row row, Column /*column*/) { return is_valid(row); }
  /// How much of the penalty goes if the cell in `column` is unfixed.
  virtual std::uint64_t penalty_at(Row row, Column column);

  virtual std::vector<bool> are_valid(const Array& rows);
  virtual std::vector<std::uint64_t> penalties(const Array& rows);

  /// Whether it works only with an algorithm that heeds `penalty`.
  [[nodiscard]] virtual bool needs_fitness() const { return false; }
};

class Algorithm {
 public:
  Algorithm() = default;
  Algorithm(const Algorithm&) = delete;
  Algorithm& operator=(const Algorithm&) = delete;
  virtual ~Algorithm() = default;

  /// Complete rows that the handler calls valid, and that cover every tuple that it does.
  virtual Array build(Run& run, Handler& handler) = 0;

  /// Whether it heeds `Handler::penalty`.
  [[nodiscard]] virtual bool has_fitness() const { return false; }
};

/// The numbers after a name, as in "sa:moves=1000:temperature=0.5".
class Settings {
 public:
  /// Throws `Error` unless each is NAME=NUMBER.
  explicit Settings(std::string_view specification);

  [[nodiscard]] const std::string& owner() const { return owner_; }
  /// These throw `Error` if the setting is given and out of range.
  double number(const std::string& name, double fallback, double least, double most);
  int whole_number(const std::string& name, int fallback, int least, int most = 1'000'000'000);
  /// Throws `Error` if one was given that nobody has asked for.
  void refuse_unknown() const;

 private:
  std::string owner_;
  std::map<std::string, double> given_;
  std::vector<std::string> known_;
};

struct Method {
  std::unique_ptr<Algorithm> algorithm;
  std::unique_ptr<Handler> handler;
};

/// What stands for the default engine where an algorithm is named.
inline constexpr std::string_view kEngineName = "tway";

/// Algorithms and handlers by name. It starts with tway's own: aetg, dda, ipo, pso, sa and ts; and
/// verify, solver, tolerate and replace.
class Registry {
 public:
  using AlgorithmMaker = std::function<std::unique_ptr<Algorithm>(Settings&)>;
  using HandlerMaker = std::function<std::unique_ptr<Handler>(Settings&)>;

  Registry();

  /// A name is lower-case letters, digits and `_`. Throws `Error` if it is not, or is taken.
  void add_algorithm(const std::string& name, AlgorithmMaker make);
  void add_handler(const std::string& name, HandlerMaker make);

  [[nodiscard]] std::vector<std::string> algorithms() const;
  [[nodiscard]] std::vector<std::string> handlers() const;

  /// Names may have settings after them. Throws `Error` for a wrong name or setting.
  [[nodiscard]] Method make(std::string_view algorithm, std::string_view handler) const;

 private:
  std::vector<std::pair<std::string, AlgorithmMaker>> algorithms_;
  std::vector<std::pair<std::string, HandlerMaker>> handlers_;
};

/// Why the two cannot work together; empty if they can.
std::string why_not_paired(const Method& method);

enum class Checking : std::uint8_t { kVerify, kLeaveToCaller };

/// Runs the pairing with the seed, time limit, threads, device and memory of the options, and
/// refuses their other limits. `Stats::seconds` leaves the verification out, which throws `Error`
/// if the pairing has made a wrong array.
Result generate(const Model& model, Method method, const Options& options = {},
                Checking checking = Checking::kVerify);

}  // namespace tway

/// What a shared library for `tway --plugin` defines.
extern "C" void tway_register(tway::Registry& registry);
