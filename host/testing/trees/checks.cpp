#include "tway/test_tree/checks.hpp"

namespace tway {

using Kind = TestEvent::Kind;

TestEvent detail::trees::caught() {
  const std::exception_ptr thrown = std::current_exception();
  return {.passed = false, .detail = message_of(thrown), .thrown = thrown};
}

bool Checks::conclude(TestEvent outcome, std::string sentence, const Place& where) {
  const bool passed = outcome.passed;
  outcome.kind = Kind::kCheck;
  outcome.text = std::move(sentence);
  outcome.where = where;
  sink_(std::move(outcome));
  return passed;
}

Checks::Matrix::Matrix(Checks& checks, std::string sentence, const Place& where)
    : checks_(&checks), sentence_(std::move(sentence)), where_(where) {
  checks_->sink_({.kind = Kind::kMatrixBegun, .text = sentence_, .where = where_});
}

void Checks::Matrix::add(TestEvent outcome, const std::vector<Shown>& cells) {
  passed_ = passed_ && outcome.passed;
  outcome.kind = Kind::kRow;
  outcome.text = sentence_;
  outcome.where = where_;
  outcome.row = rows_++;
  outcome.cells = cells;
  checks_->sink_(std::move(outcome));
}

bool Checks::Matrix::close() {
  const bool passed = passed_ && rows_ > 0;
  checks_->sink_({.kind = Kind::kMatrixEnded,
                  .passed = passed,
                  .text = sentence_,
                  .detail = rows_ == 0 ? "the matrix has no rows" : "",
                  .where = where_,
                  .row = rows_});
  return passed;
}

}  // namespace tway
