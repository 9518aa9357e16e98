// The handlers that go by minimal forbidden tuples: Verify, Tolerate and Replace.
#include <numeric>

#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"
#include "algorithms/forbidden_tuples.hpp"

namespace tway {
namespace {

class Verify final : public Handler {
 public:
  void pre(Run& run) override { forbidden_.emplace(run.core()); }
  bool is_valid(Row row) override { return !forbidden_->any_in(row); }
  bool stays_valid(Row row, Column column) override {
    return !forbidden_->any_through(row, column);
  }
  std::uint64_t penalty_at(Row /*row*/, Column /*column*/) override { return 0; }

  std::vector<bool> are_valid(const Array& rows) override {
    std::vector<bool> valid;
    for (const std::uint64_t count : forbidden_->count_in(rows)) valid.push_back(count == 0);
    return valid;
  }

 private:
  std::optional<ForbiddenTuples> forbidden_;
};

class Tolerate final : public Handler {
 public:
  void pre(Run& run) override {
    forbidden_.emplace(run.core());
    run.strike_if([&](Row tuple) { return forbidden_->any_in(tuple); });
  }
  bool is_valid(Row /*row*/) override { return true; }
  std::uint64_t penalty(Row row) override { return forbidden_->count_in(row); }
  std::uint64_t penalty_at(Row row, Column column) override {
    return forbidden_->count_through(row, column);
  }
  std::vector<std::uint64_t> penalties(const Array& rows) override {
    return forbidden_->count_in(rows);
  }
  [[nodiscard]] bool needs_fitness() const override { return true; }

 private:
  std::optional<ForbiddenTuples> forbidden_;
};

class Replace final : public Handler {
 public:
  bool is_valid(Row /*row*/) override { return true; }
  std::uint64_t penalty_at(Row /*row*/, Column /*column*/) override { return 0; }

  void post(Run& run, Array& rows) override {
    Run::Core& core = run.core();
    Verify verify;
    verify.pre(run);
    Array kept;
    Array removed;
    for (std::size_t index = 0; const bool valid : verify.are_valid(rows))
      (valid ? kept : removed).push_back(rows[index++]);
    if (removed.empty()) return;

    const TupleList lost = core.list_tuples(0, core.padding(), kept);
    Array added;
    for (const std::size_t index : in_order_of_loss(core, lost, removed)) {
      if (index % 256 == 0) run.poll();
      place(core, verify, lost[index], added);
    }
    for (std::size_t index = 0; index < added.size(); ++index) {
      fill_from_the_left(core, added.edit(index), verify);
      kept.push_back(added[index]);
    }
    rows = std::move(kept);
  }

 private:
  /// By the last removed row that holds each, and within a row by columns.
  static std::vector<std::size_t> in_order_of_loss(const Run::Core& core, const TupleList& lost,
                                                   const Array& removed) {
    const auto width = static_cast<std::size_t>(lost.width());
    std::vector<int> keys;
    for (std::size_t index = 0; index < lost.size(); ++index) {
      auto last = static_cast<int>(removed.size()) - 1;
      while (last > 0 && !core.holds(removed[last], lost[index])) --last;
      keys.push_back(last);
      for (const Literal literal : lost[index])
        keys.push_back(literal == core.padding() ? core.columns() : core.cell[literal].column);
      std::ranges::sort(std::span(keys).last(width));
    }
    const auto key = [&](std::size_t at) {
      return std::span(keys).subspan(at * (width + 1), width + 1);
    };
    std::vector<std::size_t> order(lost.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
      return std::ranges::lexicographical_compare(key(a), key(b));
    });
    return order;
  }

  /// Puts a tuple, if it is valid, into the row that can take it and shares most of its cells.
  static void place(const Run::Core& core, Verify& verify, std::span<const Literal> tuple,
                    Array& rows) {
    std::vector<Value> alone(core.columns(), kUnset);
    core.put(tuple, alone);
    if (!verify.is_valid(alone)) return;
    std::size_t best = rows.size();
    std::vector<Value> merged;
    for (std::ptrdiff_t index = 0, most_shared = -1; index < std::ssize(rows); ++index) {
      const Row row = rows[index];
      const auto shared =
          std::ranges::count_if(tuple, [&](Literal literal) { return core.holds(row, literal); });
      if (shared <= most_shared || core.clashes(row, tuple)) continue;
      merged.assign(row.begin(), row.end());
      core.put(tuple, merged);
      if (!verify.is_valid(merged)) continue;
      best = index;
      most_shared = shared;
    }
    if (best == rows.size()) rows.push_back(alone);
    core.put(tuple, rows.edit(best));
  }
};

}  // namespace

std::unique_ptr<Handler> make_verify(Settings& /*settings*/) { return std::make_unique<Verify>(); }

std::unique_ptr<Handler> make_tolerate(Settings& /*settings*/) {
  return std::make_unique<Tolerate>();
}

std::unique_ptr<Handler> make_replace(Settings& /*settings*/) {
  return std::make_unique<Replace>();
}

}  // namespace tway
