// What an array covers beyond its goal, and what the outcomes of its rows say about a fault.
// All of it goes by the model's inputs, its constraints and plain strengths.
#pragma once

#include <cstdint>
#include <vector>

#include "tway/model.hpp"

namespace tway {

/// Valid tuples of `size` inputs, with their columns and then their values drawn evenly: faults
/// that a row detects by holding one. They are fewer than `count` if hardly any tuple is valid.
std::vector<std::vector<Cell>> random_faults(const Model& model, int size, int count,
                                             std::uint64_t seed = 1);

struct CoverageCurve {
  int strength = 0;
  bool is_estimate = false;  ///< from a sample, where the tuples are many
  /// The share of the valid tuples that the first 0, 1, … rows hold.
  std::vector<double> shares{};
};

/// How two columns' valid pairs of values are covered.
struct PairCoverage {
  std::uint64_t covered = 0, missing = 0;
  std::size_t rows_needed = 0;  ///< for all that are covered
};

struct CoverageProfile {
  std::vector<CoverageCurve> curves;
  /// All inputs or, of a large model, as many as can be shown, with `favoured` among them.
  std::vector<Column> columns;
  std::vector<std::vector<PairCoverage>> pairs;  ///< [i][j] for `columns[i]` and an earlier one
};

/// For each strength up to `strength`. Every row counts, so blank out the invalid ones first.
CoverageProfile profile_coverage(const Model& model, const Array& rows, int strength,
                                 const std::vector<Column>& favoured = {});

/// Values that some failing row holds together and no passing row does, none of them to spare.
struct Suspect {
  std::vector<Cell> cells;
  std::vector<std::size_t> failing_rows;
  /// Whether it is one of a few that between them explain every failure that can be explained.
  bool is_likely = false;
};

struct Diagnosis {
  std::vector<Suspect> suspects;  ///< the likely ones, then by failures explained and fewest cells
  std::uint64_t suspect_count = 0;  ///< more than are listed, if they are very many
  /// Failing rows that hold no suspect. Their cause is larger, or not repeatable.
  std::vector<std::size_t> unexplained;
  /// New valid rows, each with one of the first suspects and as few of the others as can be. A row
  /// that passes clears all that it holds.
  Array next_rows;
};

/// Looks for causes of up to `strength` values. Throws `Error` if that would take minutes.
Diagnosis locate_faults(const Model& model, const Array& passing, const Array& failing,
                        int strength, std::size_t most_next_rows = 10);

}  // namespace tway
