#pragma once

#include "cli/inputs.hpp"
#include "tway/verify.hpp"

namespace tway::cli {

/// How many invalid rows and missing tuples the page lists.
inline constexpr std::size_t kMostInReport = 500;

/// The page of `tway verify --report`.
std::string coverage_report(const std::string& model_name, const Model& model,
                            const ArrayFile& array, const Verdict& verdict);

}  // namespace tway::cli
