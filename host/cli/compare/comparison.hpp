// The runs of `tway compare`, and the forms in which it shows them.
#pragma once

#include <span>

#include "cli/batch/job.hpp"

namespace tway::cli {

struct Pairing {
  std::string algorithm, handler;  ///< our engine has no handler

  [[nodiscard]] std::string label() const {
    return handler.empty() ? algorithm : algorithm + ' ' + handler;
  }
};

struct Comparison {
  std::vector<std::string> models;
  std::vector<Pairing> pairings;
  std::uint64_t first_seed = 1;
  std::size_t runs = 1;
  std::vector<Record> records{};  ///< [model][pairing][run]

  [[nodiscard]] std::span<const Record> runs_of(std::size_t model, std::size_t pairing) const {
    return std::span(records).subspan((model * pairings.size() + pairing) * runs, runs);
  }
};

using Table = std::vector<std::vector<std::string>>;

/// The means of each pairing's finished runs, on one model or, without one, on all.
Table table_of_means(const Comparison& comparison, std::optional<std::size_t> model);

std::string as_text(const Comparison& comparison);
std::string as_csv(const Comparison& comparison);
std::string as_json(const Comparison& comparison);
std::string as_html(const Comparison& comparison);

}  // namespace tway::cli
