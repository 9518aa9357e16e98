// Checks any array against the model as written. Shares no kernel or indexing code with the
// generator, so that a fault in one does not hide in the other.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tway/array.hpp"
#include "tway/model.hpp"

namespace tway {

struct VerifyOptions {
  std::size_t max_examples = 10;  ///< how many missing tuples to list
  int threads = 0;                ///< 0 means all cores
  const std::atomic<bool>* cancel = nullptr;
};

struct InvalidRow {
  std::size_t row = 0;  ///< from 0
  std::string reason;
};

struct Verdict {
  std::vector<InvalidRow> invalid_rows;      ///< these cover nothing
  std::vector<std::size_t> absent_required;  ///< the model's required rows that no valid row holds
  std::uint64_t covered = 0;                 ///< valid tuples of the goal that a valid row holds
  std::uint64_t missing = 0;                 ///< those that none holds
  std::vector<std::vector<Cell>> missing_examples;

  [[nodiscard]] bool ok() const {
    return invalid_rows.empty() && absent_required.empty() && missing == 0;
  }
  /// 100 only if nothing is missing.
  [[nodiscard]] double percent_covered() const;
};

/// A `kUnset` cell covers nothing, and its row is valid if it can be completed.
/// Throws `Error` if the model is malformed or has no valid row, or on cancellation.
Verdict verify(const Model& model, const Array& rows, const VerifyOptions& options = {});

/// Only the rows that break a constraint however they are completed, with the constraints to blame.
/// Far quicker than `verify`, but it shares the generator's view of the constraints.
std::vector<InvalidRow> find_invalid_rows(const Model& model, const Array& rows);

}  // namespace tway
