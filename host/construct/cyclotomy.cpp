#include "construct/cyclotomy.hpp"

#include <algorithm>
#include <memory>

#include "construct/field.hpp"

namespace tway::construct {
namespace {

using kernels::Word;

// Row q is the constant one, and column q the extra one.
struct Residues {
  std::shared_ptr<const Field> field;
  int values;
  bool repeated;
  /// The constant row's value, or kFree if there is no such row.
  int border;

  [[nodiscard]] int base_rows() const { return field->order() + (border == kFree ? 0 : 1); }
  [[nodiscard]] int repeats() const { return repeated ? values : 1; }
  [[nodiscard]] int rows() const { return base_rows() * repeats(); }
  [[nodiscard]] int columns() const { return field->order() + (repeated ? 1 : 0); }
  [[nodiscard]] int cell(int row, int column) const {
    if (column == field->order() || column == row) return 0;
    return row == field->order() ? border : field->log(field->subtract(column, row)) % values;
  }
  [[nodiscard]] Table build(int width) const {
    Table table(width);
    table.reserve(rows());
    for (int row = 0; row < rows(); ++row) {
      table.add_row(
          [&](int column) { return (cell(row / repeats(), column) + row % repeats()) % values; });
    }
    return table;
  }
};

// Maps x -> a x + b, with a a v-th power, keep the array. So it is enough to check the column sets
// that hold 0 and one of v other elements.
class Check {
 public:
  Check(const Residues& residues, int strength, Budget& budget)
      : residues_(residues),
        strength_(strength),
        words_(kernels::words_for(residues.base_rows())),
        planes_(residues.columns()),
        holders_(strength),
        budget_(budget) {}

  bool passes() {
    // With every constant added, column 0 may as well hold only 0.
    holders_[0] = planes(0);
    if (residues_.repeated) holders_[0].resize(words_);
    for (int exponent = 0; exponent < residues_.values; ++exponent) {
      second_ = residues_.field->exp(exponent);
      if (!split(1, second_) || !extend(2, 1)) return false;
    }
    return true;
  }

 private:
  // Made on demand, since most checks fail within a few columns.
  const std::vector<Word>& planes(int column) {
    std::vector<Word>& planes = planes_[column];
    if (!planes.empty()) return planes;
    const int v = residues_.values;
    planes.resize(v * words_);
    for (int row = 0; row < residues_.base_rows(); ++row) {
      const int shift = residues_.repeated ? v - residues_.cell(row, 0) : 0;
      const int value = (residues_.cell(row, column) + shift) % v;
      planes[value * words_ + row / kernels::kWordBits] |= kernels::bit_of(row);
    }
    budget_.spend(20 * residues_.base_rows());
    return planes;
  }

  // Splits the holders of each tuple so far by a column, and says whether every part has a row.
  bool split(int depth, int column) {
    const std::vector<Word>& by = planes(column);
    const std::vector<Word>& whole = holders_[depth - 1];
    holders_[depth].resize(whole.size() * residues_.values);
    budget_.spend(10 + holders_[depth].size());
    Word* part = holders_[depth].data();
    for (std::size_t tuple = 0; tuple < whole.size(); tuple += words_) {
      for (std::size_t value = 0; value < by.size(); value += words_) {
        Word any = 0;
        for (int i = 0; i < words_; ++i) any |= * part++ = whole[tuple + i] & by[value + i];
        if (any == 0) return false;
      }
    }
    return true;
  }

  bool extend(int depth, int first) {
    if (depth == strength_) return true;
    for (int column = first; column < residues_.columns(); ++column) {
      if (column == second_) continue;
      if (!budget_.affords(1) || !split(depth, column) || !extend(depth + 1, column + 1)) {
        return false;
      }
    }
    return true;
  }

  const Residues& residues_;
  int strength_;
  int words_;
  int second_ = 0;
  std::vector<std::vector<Word>> planes_;
  /// For each depth, the rows that hold each tuple of the columns picked so far.
  std::vector<std::vector<Word>> holders_;
  Budget& budget_;
};

Cost full_check_cost(Shape shape, int q, bool repeated) {
  const std::int64_t tuples = power(shape.values, shape.strength + (repeated ? 0 : 1));
  return times(times(choose(q, shape.strength - 2), tuples), kernels::words_for(q));
}

}  // namespace

std::vector<Cyclotomic> find_cyclotomic(Shape shape, int least_columns, std::int64_t rows_to_beat,
                                        Budget& budget) {
  const int v = shape.values;
  std::vector<Cyclotomic> found;
  // No array in the paper has fewer rows than 1.4 times the tuples of a column set.
  const std::int64_t least_rows = times(power(v, shape.strength), 7) / 5;
  for (const bool repeated : {true, false}) {
    const int repeats = repeated ? v : 1;
    const std::int64_t least = std::max<std::int64_t>(least_columns, least_rows / repeats) - 1;
    for (std::int64_t q = (least + v - 2) / v * v + 1; q * repeats < rows_to_beat; q += v) {
      if (q > 1'000'000 || !budget.affords(full_check_cost(shape, q, repeated))) break;
      if (!is_prime_power(q)) continue;
      Residues residues{std::make_shared<Field>(q), v, repeated, kFree};
      budget.spend(200 * q);
      for (; residues.border < v && residues.rows() < rows_to_beat; ++residues.border) {
        if (!Check(residues, shape.strength, budget).passes()) continue;
        const int width = std::min(residues.columns(), shape.columns);
        found.push_back({width, {residues.rows(), [=] { return residues.build(width); }}});
        if (width == shape.columns) rows_to_beat = residues.rows();
        break;
      }
    }
  }
  return found;
}

}  // namespace tway::construct
