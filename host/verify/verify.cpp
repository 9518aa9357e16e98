#include "tway/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "verify/crew.hpp"
#include "verify/goal.hpp"
#include "verify/layout.hpp"
#include "verify/oracle.hpp"
#include "verify/row_check.hpp"
#include "verify/row_solver.hpp"
#include "verify/table.hpp"
#include "verify/walk.hpp"

namespace tway {
namespace verifier {
namespace {

class Verifier {
 public:
  Verifier(const Model& model, const Array& rows, const VerifyOptions& options)
      : model_(model),
        rows_(rows),
        max_examples_(options.max_examples),
        crew_(options.threads, options.cancel),
        rules_(model),
        layout_(model),
        table_(model, layout_, rows) {
    solvers_.reserve(crew_.size());  // the oracles refer to them
    for (int worker = 0; worker < crew_.size(); ++worker) {
      oracles_.emplace_back(layout_, solvers_.emplace_back(rules_, layout_, crew_));
    }
  }

  Verdict run() {
    crew_.throw_if_stopping();
    std::vector<InvalidRow> invalid_rows = fill_table();
    if (valid_rows_.empty() && !solvers_.front().solve({})) {
      throw Error(Error::Kind::kNoValidRow, "no row meets all of the constraints");
    }
    const std::vector<GoalTerm> goal = lay_out_goal(model_, layout_, dead_literals());
    Coverage coverage = count_coverage({.layout = layout_,
                                        .goal = goal,
                                        .table = table_,
                                        .rows = valid_rows_,
                                        .max_examples = max_examples_},
                                       crew_, oracles_);
    return {.invalid_rows = std::move(invalid_rows),
            .absent_required = absent_required(),
            .covered = coverage.covered,
            .missing = coverage.missing,
            .missing_examples = std::move(coverage.examples)};
  }

 private:
  // Enters the valid rows, and returns the others.
  std::vector<InvalidRow> fill_table() {
    const auto workers = static_cast<std::size_t>(crew_.size());
    std::vector<std::vector<RowNumber>> valid(workers);
    std::vector<std::vector<InvalidRow>> invalid(workers);
    const std::vector<bool> is_valid = surely_valid(model_, rows_);
    crew_.run([&](int worker) {
      const std::size_t end = rows_.size() * (worker + 1) / workers;
      for (auto row = static_cast<RowNumber>(rows_.size() * worker / workers); row < end; ++row) {
        crew_.throw_if_stopping();
        CheckedRow checked = is_valid[row]
                                 ? CheckedRow{.held = with_hidden_columns(model_, rows_[row])}
                                 : check_row(rows_[row], rules_, layout_, solvers_[worker]);
        if (checked.fault) {
          invalid[worker].push_back({.row = row, .reason = std::move(*checked.fault)});
        } else {
          table_.enter(row, checked.held);
          valid[worker].push_back(row);
        }
      }
    });
    std::vector<InvalidRow> invalid_rows;
    for (std::size_t worker = 0; worker < workers; ++worker) {
      valid_rows_.insert(valid_rows_.end(), valid[worker].begin(), valid[worker].end());
      invalid_rows.insert(invalid_rows.end(), invalid[worker].begin(), invalid[worker].end());
    }
    return invalid_rows;
  }

  Literals dead_literals() {
    Literals unheld;
    for (const Column column : layout_.tied_columns()) {
      const Range range = layout_.range(column);
      for (Literal literal = range.begin; literal < range.end; ++literal) unheld.insert(literal);
    }
    table_.erase_held(valid_rows_, unheld);
    return oracles_.front().impossible({}, unheld);
  }

  [[nodiscard]] std::vector<std::size_t> absent_required() const {
    const auto agrees = [](Value held, Value asked) { return asked == kUnset || held == asked; };
    std::vector<std::size_t> absent;
    for (std::size_t required = 0; required < model_.required.size(); ++required) {
      crew_.throw_if_stopping();
      const auto holds_it = [&](RowNumber row) {
        return std::ranges::equal(rows_[row], model_.required[required], agrees);
      };
      // A generated array starts with its required rows, so look there first.
      const bool is_in_place = required < valid_rows_.size() && holds_it(valid_rows_[required]);
      if (!is_in_place && std::ranges::none_of(valid_rows_, holds_it)) absent.push_back(required);
    }
    return absent;
  }

  const Model& model_;
  const Array& rows_;
  std::size_t max_examples_;
  Crew crew_;
  Rules rules_;
  Layout layout_;
  Table table_;
  std::vector<RowNumber> valid_rows_;
  std::vector<RowSolver> solvers_;  // by thread
  std::vector<Oracle> oracles_;     // by thread
};

}  // namespace
}  // namespace verifier

double Verdict::percent_covered() const {
  if (missing == 0) return 100;
  const double all = static_cast<double>(covered) + static_cast<double>(missing);
  return std::min(100 * static_cast<double>(covered) / all, std::nextafter(100.0, 0.0));
}

Verdict verify(const Model& model, const Array& rows, const VerifyOptions& options) {
  validate(model);
  validate(model, rows);
  constexpr auto kMaxRows = std::numeric_limits<verifier::RowNumber>::max();
  if (rows.size() > kMaxRows) {
    throw Error(Error::Kind::kTooLarge, fmt::format("at most {} rows can be checked", kMaxRows));
  }
  if (is_plain(model)) return verifier::Verifier(model, rows, options).run();
  const Model plain = lowered(model);
  Verdict verdict = verifier::Verifier(plain, rows, options).run();
  for (std::vector<Cell>& tuple : verdict.missing_examples) {
    std::erase_if(tuple, [&](Cell cell) { return cell.column >= model.column_count(); });
  }
  return verdict;
}

}  // namespace tway
