#include "construct/table.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace tway::construct {

void Table::remove_row(std::int64_t index) {
  if (index != rows() - 1) std::ranges::copy(row(rows() - 1), row(index).begin());
  cells.resize(cells.size() - columns);
}

Recipe recipe_of(Table table) {
  const auto shared = std::make_shared<const Table>(std::move(table));
  return {shared->rows(), [shared] { return *shared; }};
}

Table with_columns(Table table, int columns) {
  if (table.columns == columns) return table;
  Table result(columns);
  result.reserve(table.rows());
  for (std::int64_t index = 0; index < table.rows(); ++index) {
    const auto row = table.row(index);
    result.add_row([&](int column) { return column < table.columns ? row[column] : kFree; });
  }
  return result;
}

void make_constant(Table& table, std::int64_t row, int value) {
  std::ranges::replace(table.row(row), kFree, value);
  if (std::ranges::count(table.row(row), value) == table.columns) return;
  const std::vector<int> old(table.row(row).begin(), table.row(row).end());
  for (std::int64_t index = 0; index < table.rows(); ++index) {
    const auto cells = table.row(index);
    for (int column = 0; column < table.columns; ++column) {
      if (cells[column] == old[column]) {
        cells[column] = value;
      } else if (cells[column] == value) {
        cells[column] = old[column];
      }
    }
  }
}

int remove_constant_rows(Table& table, int first, int most) {
  int count = 0;
  const auto is_taken = [&](int cell) { return cell >= first && cell < first + count; };
  // Constructions put their constant rows last.
  for (std::int64_t row = table.rows() - 1; row >= 0 && count < most; --row) {
    if (std::ranges::any_of(table.row(row), is_taken)) continue;
    make_constant(table, row, first + count++);
    table.remove_row(row);
  }
  return count;
}

}  // namespace tway::construct
