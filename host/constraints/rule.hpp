// Constraints, predicates and the definitions of hidden columns, seen as one kind of thing.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

struct Rule {
  const Condition* condition = nullptr;  ///< either this
  const Predicate* predicate = nullptr;  ///< or this
  const Location* location = nullptr;    ///< null unless it is one of the model's constraints
  std::string_view given_name{};
  int number = 0;  ///< among its kind, from 1; 0 if it defines a hidden column
  std::vector<Column> columns{};

  /// `row` has the model's order and hidden columns, and a value in each of `columns`.
  [[nodiscard]] bool accepts(Row row) const;
  [[nodiscard]] std::string name() const;
};

/// The rules of a model, which must outlive them.
class RuleList {
 public:
  explicit RuleList(const Model& model);
  RuleList(const RuleList&) = delete;
  RuleList& operator=(const RuleList&) = delete;
  ~RuleList() = default;

  [[nodiscard]] const std::vector<Rule>& all() const { return rules_; }

 private:
  std::deque<Condition> definitions_;
  std::vector<Rule> rules_;
};

/// For each of the layout's columns: the same number as for those that rules connect it with, or -1
/// if no rule mentions it.
std::vector<int> connected_columns(const Layout& layout, const RuleList& rules);

/// Tuples such that a complete row breaks the rule exactly when it holds one; or nothing, if
/// finding them would take long. `row` is scratch of the model's width.
std::optional<std::vector<Tuple>> breaking_tuples(const Rule& rule, const Layout& layout,
                                                  std::vector<Value>& row);

/// Unites two tuples, leaving out the column `without`. False if they clash in another column.
bool unite(const Layout& layout, const Tuple& a, const Tuple& b, Tuple& both, int without = -1);

}  // namespace tway
