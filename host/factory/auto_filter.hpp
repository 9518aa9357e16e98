// Covers a model with cases that build without throwing.
//
// A case that throws is reduced to a *suspect*: a minimal tuple, among the leaves below the
// function that threw, whose variations all seem to throw. Suspects are forbidden and the model is
// covered again, until every case builds. If the suspects have cost a tuple of the goal, each is
// then proved by building all its variations, or dropped when one of them builds. So a tuple is
// left out only when no accepted case holds it.
#pragma once

#include <cstdint>
#include <functional>

#include "factory/columns.hpp"

namespace tway::detail::factory {

/// `cover` gives a model's rows, or none if it has no valid row. Takes what it builds off
/// `trial_builds`; when they run out, it throws an `Error` that names the undecided tuples.
Array cover_without_throws(const Columns& columns, Model model,
                           const std::function<Array(const Model&)>& cover,
                           std::uint64_t& trial_builds);

}  // namespace tway::detail::factory
