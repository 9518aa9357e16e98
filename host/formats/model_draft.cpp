#include "formats/model_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/model_formats.hpp"
#include "tway/explain.hpp"

namespace tway::formats {
namespace {

/// The constraints that no completion of the row meets, in words; empty if there are none.
std::string objection_to(const Model& plain, Row row) {
  if (plain.constraints.empty()) return "";
  if (std::ranges::count(row, kUnset) == 0) return broken_constraint(plain, row).value_or("");
  std::vector<Cell> cells;
  for (Column column = 0; column < std::ssize(row); ++column) {
    if (row[column] != kUnset) cells.push_back({.column = column, .value = row[column]});
  }
  return why_impossible(plain, cells);
}

}  // namespace

bool is_boolean(std::string_view value) {
  const std::string lower = ascii_lowercase(value);
  return lower == "true" || lower == "false";
}

bool are_booleans(const std::vector<std::string>& values) {
  return values.size() == 2 && std::ranges::all_of(values, is_boolean) &&
         ascii_lowercase(values.front()) != ascii_lowercase(values.back());
}

void ModelDraft::check_last_parameter() const {
  if (model_.parameters.empty() || !model_.hidden.empty()) return;
  const Parameter& last = model_.parameters.back();
  if (last.values.size() > last.negative_values().size()) return;
  text_.fail(latest_offset_, fmt::format("{} has no {}values", excerpt(last.name),
                                         last.values.empty() ? "" : "valid "));
}

void ModelDraft::declare(Word name, Symbol::Type type) {
  check_last_parameter();
  if (name.text.empty()) text_.fail(name.offset, "expected the name of a parameter");
  if (!names_.emplace(name.text).second) {
    text_.fail(name.offset, fmt::format("{} is declared twice", excerpt(name.text)));
  }
  symbols_.push_back({.name = std::string(name.text), .type = type});
  check_limits(std::ssize(symbols_), values_, locate(name.offset));
  latest_offset_ = name.offset;
  latest_values_ = decltype(latest_values_)();
}

Parameter& ModelDraft::add_parameter(Word name, Symbol::Type type) {
  declare(name, type);
  return model_.parameters.emplace_back(Parameter{.name = std::string(name.text), .values = {}});
}

void ModelDraft::add_value(Word value, const ValueTraits& traits) {
  Parameter& parameter = model_.parameters.back();
  const Symbol::Type type = symbols_.back().type;
  if (++values_ > limits::kValues) {
    check_limits(std::ssize(symbols_), values_, locate(value.offset));
  }
  if (type == Symbol::Type::kBoolean && !is_boolean(value.text)) {
    text_.fail(value.offset, fmt::format("expected true or false, found {}", excerpt(value.text)));
  }
  if (type == Symbol::Type::kNumber && notation_ == Notation::kActs && !parse_integer(value.text)) {
    text_.fail(value.offset, fmt::format("expected an integer, found {}", excerpt(value.text)));
  }
  std::vector<std::string> spellings = traits.aliases;
  spellings.emplace_back(value.text);
  for (const std::string& spelling : spellings) {
    if (latest_values_.insert(spelling).second) continue;
    text_.fail(value.offset, fmt::format("{} has the value {} twice", excerpt(parameter.name),
                                         excerpt(spelling)));
  }
  parameter.values.emplace_back(value.text);
  if (!parameter.traits.empty() || traits != ValueTraits{}) {
    parameter.traits.resize(parameter.values.size());
    parameter.traits.back() = traits;
  }
}

void ModelDraft::add_range(std::int64_t first, std::int64_t last, std::int64_t step,
                           std::size_t offset) {
  if (last < first)
    text_.fail(offset, fmt::format("the range from {} to {} is empty", first, last));
  // Unsigned, because the distance between the ends may not fit otherwise.
  const auto start = static_cast<std::uint64_t>(first);
  const auto stride = static_cast<std::uint64_t>(step);
  const std::uint64_t steps = (static_cast<std::uint64_t>(last) - start) / stride;
  const auto count = static_cast<std::int64_t>(std::min(steps, std::uint64_t{1} << 62)) + 1;
  check_limits(std::ssize(symbols_), values_ + count, locate(offset));
  values_ += count;
  for (std::uint64_t taken = 0; taken <= steps; ++taken) {
    model_.parameters.back().values.push_back(
        std::to_string(static_cast<std::int64_t>(start + taken * stride)));
  }
}

void ModelDraft::add_hidden(Word name, std::size_t cases) {
  values_ += static_cast<std::int64_t>(cases) + 1;
  declare(name, Symbol::Type::kNumber);
  for (std::size_t value = 0; value <= cases; ++value) {
    symbols_.back().values.push_back(std::to_string(value));
  }
  model_.hidden.push_back({.name = std::string(name.text), .cases = std::vector<Condition>(cases)});
}

const Resolver& ModelDraft::resolver() {
  if (resolver_) return *resolver_;
  check_last_parameter();
  for (std::size_t column = 0; column < model_.parameters.size(); ++column) {
    Symbol& symbol = symbols_[column];
    symbol.values = model_.parameters[column].values;
    std::vector<std::string> present = symbol.values;
    if (const auto& applies = model_.parameters[column].applies) {
      symbol.absent = applies->absent;
      present.erase(present.begin() + applies->absent);
    }
    if (are_booleans(symbol.values) || are_booleans(present)) symbol.type = Symbol::Type::kBoolean;
  }
  const auto place = [this](std::size_t offset) { return locate(offset); };
  return resolver_.emplace(std::move(symbols_), Dialect{.locate = place});
}

const Vocabulary& ModelDraft::vocabulary() {
  return vocabulary_ ? *vocabulary_ : vocabulary_.emplace(model_);
}

Column ModelDraft::column_named(Word name) {
  return resolver().column_named(name.text, name.offset);
}

bool ModelDraft::is_column(std::string_view name) { return resolver().find(name).has_value(); }

Condition ModelDraft::condition(const Snippet& snippet) {
  return resolver().resolve(parse_constraint(text_, snippet, notation_));
}

void ModelDraft::add_constraint(const Syntax& syntax, std::size_t offset) {
  Location location = locate(offset);
  model_.constraints.push_back(
      {.condition = resolver().resolve(syntax), .location = std::move(location)});
}

void ModelDraft::add_constraint(const Snippet& snippet) {
  add_constraint(parse_constraint(text_, snippet, notation_), snippet.place_of(0));
}

Factor ModelDraft::factor(const std::vector<Word>& names, Word strength) {
  if (names.empty()) text_.fail(strength.offset, "expected the names of parameters");
  Factor result;
  std::unordered_set<Column> seen;
  for (const Word name : names) {
    if (!seen.insert(result.columns.emplace_back(column_named(name))).second) {
      text_.fail(name.offset, fmt::format("{} is named twice", excerpt(name.text)));
    }
  }
  result.strength = static_cast<int>(integer(strength, "a strength", 1, std::ssize(names)));
  return result;
}

std::vector<Column> ModelDraft::header(const std::vector<Word>& names) {
  std::vector<Column> columns(names.empty() ? model_.parameters.size() : 0);
  std::iota(columns.begin(), columns.end(), 0);
  std::unordered_set<Column> seen;
  for (const Word name : names) {
    const auto found = vocabulary().columns_named(name.text);
    const Column column = found.size() == 1 ? found.front() : column_named(name);
    if (column >= std::ssize(model_.parameters) || !seen.insert(column).second) {
      text_.fail(name.offset, fmt::format("{} is hidden, or named twice", excerpt(name.text)));
    }
    columns.push_back(column);
  }
  return columns;
}

Value ModelDraft::value_named(Column column, Word value) {
  if (column >= std::ssize(model_.parameters)) {
    return static_cast<Value>(integer(value, "a case", 0, model_.value_count(column) - 1));
  }
  if (const auto found = vocabulary().value_of(column, value.text)) return *found;
  const Parameter& parameter = model_.parameters[column];
  text_.fail(value.offset,
             fmt::format("{} has no value {}{}", excerpt(parameter.name), excerpt(value.text),
                         suggestion(value.text, parameter.values)));
}

void ModelDraft::add_row(const std::vector<Column>& columns, const std::vector<Word>& cells,
                         std::size_t offset) {
  constexpr std::size_t kMaxCells = 250'000'000;
  if (cells.size() != columns.size()) {
    text_.fail(offset, fmt::format("expected {} cells, found {}", columns.size(), cells.size()));
  }
  if (model_.required.size() * model_.parameters.size() > kMaxCells) {
    text_.fail(offset, fmt::format("the rows may have at most {} cells", kMaxCells),
               Error::Kind::kTooLarge);
  }
  std::vector<Value> row(model_.parameters.size(), kUnset);
  for (std::size_t i = 0; i < cells.size(); ++i)
    row[columns[i]] = value_named(columns[i], cells[i]);
  model_.required.push_back(row);
  row_offsets_.push_back(offset);
}

std::int64_t ModelDraft::integer(Word word, const char* what, std::int64_t least,
                                 std::int64_t most) const {
  const auto number = parse_integer(word.text);
  if (number && *number >= least && *number <= most) return *number;
  text_.fail(word.offset, fmt::format("expected {} ({} to {}), found {}", what, least, most,
                                      excerpt(word.text)));
}

Model ModelDraft::finish() {
  check_last_parameter();
  if (model_.parameters.empty()) text_.fail(text_.view().size(), "the model has no parameters");
  return std::move(model_);
}

Model ModelDraft::finish_without_invalid_rows(std::vector<std::string>& warnings) {
  constexpr std::size_t kMostNamed = 3;
  Model model = finish();
  if (model.required.empty()) return model;
  const Array rows = std::exchange(model.required, {});
  const Model plain = lowered({.parameters = model.parameters, .constraints = model.constraints});
  std::size_t dropped = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string objection = objection_to(plain, rows[row]);
    if (objection.empty()) {
      model.required.push_back(rows[row]);
    } else if (++dropped <= kMostNamed) {
      warnings.push_back(fmt::format("{}: this test is left out, because it breaks {}",
                                     to_string(locate(row_offsets_[row])), objection));
    }
  }
  if (dropped > kMostNamed) {
    warnings.push_back(
        fmt::format("{} more tests break a constraint and are left out", dropped - kMostNamed));
  }
  return model;
}

}  // namespace tway::formats
