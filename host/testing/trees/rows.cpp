#include "tway/test_tree/rows.hpp"

#include "tway/array.hpp"
#include "tway/error.hpp"
#include "tway/model.hpp"

namespace tway {

void detail::trees::check_room(std::size_t rows) {
  if (rows < kTestRowLimit) return;
  throw Error(Error::Kind::kTooLarge,
              "a test or matrix can have at most " + std::to_string(kTestRowLimit) + " rows");
}

std::vector<Shown> detail::trees::name_cells(const std::vector<std::string>& names,
                                             std::vector<std::string> values) {
  if (names.size() != values.size()) {
    throw Error(Error::Kind::kBadInput, "the names " + show(names) + " are for rows of " +
                                            show(names.size()) + ", not of " + show(values.size()));
  }
  std::vector<Shown> cells;
  for (std::size_t c = 0; c < names.size(); ++c) cells.push_back({names[c], std::move(values[c])});
  return cells;
}

TestRows<const TestChoices> test_rows(const Model& model, const Array& array) {
  const auto misfit = [] {
    return Error(Error::Kind::kBadInput, "the array is for another model");
  };
  if (!array.empty() && array.width() != model.parameters.size()) throw misfit();
  TestRows<const TestChoices> rows;
  for (const Row row : array) {
    detail::trees::check_room(rows.cells.size());
    std::vector<Shown>& cells = rows.cells.emplace_back();
    for (std::size_t c = 0; c < row.size(); ++c) {
      const Parameter& parameter = model.parameters[c];
      if (row[c] < kUnset || row[c] >= std::ssize(parameter.values)) throw misfit();
      if (row[c] != kUnset) cells.push_back({parameter.name, parameter.values[row[c]]});
    }
  }
  rows.item = [cells = rows.cells](std::size_t row) {
    const auto choices = std::make_shared<TestChoices>();
    for (const auto& [name, value] : cells[row]) choices->emplace(name, value);
    return choices;
  };
  return rows;
}

}  // namespace tway
