#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tway/model.hpp"

namespace tway::formats {

/// The ways to write a free cell that are no value of the parameter, the usual one first.
std::vector<std::string_view> free_cell_marks(const Parameter& parameter);

/// Where each column starts, if values are numbered straight through all columns as in CASA.
std::vector<Value> first_value_numbers(const Model& model);

/// Finds a model's columns and values from the way an array spells them. An exact match comes
/// first; another spelling (see `loose_form`) counts only where it fits a single value.
class Vocabulary {
 public:
  explicit Vocabulary(const Model& model);

  /// In model order. There are several if the model repeats a name.
  [[nodiscard]] std::span<const Column> columns_named(std::string_view name) const;
  /// `kUnset` for a free cell; nothing if the text is not a value of the column.
  [[nodiscard]] std::optional<Value> value_of(Column column, std::string_view text) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  struct Values {
    std::unordered_map<std::string, Value, Hash, std::equal_to<>> exact;
    std::unordered_map<std::string, std::optional<Value>> loose;  // nothing where two collide
  };

  static Values index_values(const Parameter& parameter, const std::string& prefix);

  std::unordered_map<std::string_view, std::vector<Column>> exact_names_;
  std::unordered_map<std::string, std::vector<Column>> loose_names_;
  // Neighbours with equal values share an entry, which keeps wide models in cache.
  std::vector<Values> domains_;
  std::vector<std::size_t> domain_of_;
};

}  // namespace tway::formats
