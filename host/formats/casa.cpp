// CASA: a model file (strength, column count, sizes) and a file of clauses over values that are
// numbered straight through all columns. Line ends mean nothing in either.
#include <fmt/format.h>

#include <limits>
#include <utility>

#include "formats/model_formats.hpp"
#include "formats/scanner.hpp"

namespace tway {
namespace formats {
namespace {

constexpr std::int64_t kMaxCount = std::numeric_limits<std::int32_t>::max();

Model read_columns(const Text& text) {
  Scanner in(text);
  const auto strength = in.count("the strength", 1, limits::kColumns);
  const auto columns = in.count("the number of columns", 1, limits::kColumns);
  std::vector<Value> sizes;
  std::int64_t values = 0;
  for (std::int64_t column = 1; column <= columns; ++column) {
    const Location location = in.location();
    const std::string what = fmt::format("the size of column {} of {}", column, columns);
    sizes.push_back(static_cast<Value>(in.count(what, 1, limits::kValues)));
    values += sizes.back();
    check_limits(column, values, location);
  }
  if (!in.at_end()) in.fail_expecting(fmt::format("the end after {} column sizes", columns));
  Model model = model_of_sizes(sizes);
  model.strength = static_cast<int>(strength);
  return model;
}

std::vector<Cell> cells_by_number(const Model& model) {
  std::vector<Cell> cells;
  for (Column column = 0; column < model.column_count(); ++column) {
    for (Value value = 0; value < model.value_count(column); ++value) {
      cells.push_back({.column = column, .value = value});
    }
  }
  return cells;
}

// The sign is a token of its own, because "-0" and "+0" differ.
Condition read_literal(Scanner& in, const std::vector<Cell>& cells) {
  const bool chosen = in.take("+");
  if (!chosen && !in.take("-")) in.fail_expecting("'+' or '-' before a value number");
  const Cell cell = cells[in.number("a value number", 0, std::ssize(cells) - 1)];
  return chosen ? is(cell.column, cell.value) : !is(cell.column, cell.value);
}

void read_clauses(const Text& text, Model& model) {
  Scanner in(text);
  if (in.at_end()) return;
  const std::vector<Cell> cells = cells_by_number(model);
  const auto clauses = in.count("the number of clauses", 0, kMaxCount);
  for (std::int64_t clause = 1; clause <= clauses; ++clause) {
    if (in.at_end()) in.fail_expecting(fmt::format("clause {} of {}", clause, clauses));
    Location location = in.location();
    std::vector<Condition> literals;
    for (auto left = in.count("the length of a clause", 0, kMaxCount); left > 0; --left) {
      literals.push_back(read_literal(in, cells));
    }
    model.constraints.push_back(
        {.condition = any_of(std::move(literals)), .location = std::move(location)});
  }
  if (!in.at_end()) in.fail_expecting(fmt::format("the end after {} clauses", clauses));
}

}  // namespace

bool looks_like_casa(const Text& text) { return consists_of(text.view(), "0123456789 \t\n"); }

Model read_casa(const Text& model, const Text& constraints) {
  Model result = read_columns(model);
  read_clauses(constraints, result);
  return result;
}

}  // namespace formats

Model parse_casa(Source model, Source constraints) {
  return formats::read_casa(formats::Text(std::move(model)), formats::Text(std::move(constraints)));
}

}  // namespace tway
