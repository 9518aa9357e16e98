#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tway/model.hpp"

namespace tway::formats {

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
  struct Values {
    std::unordered_map<std::string_view, Value> exact;
    std::unordered_map<std::string, std::optional<Value>> loose;  // nothing where two collide
  };

  static Values index_values(const std::vector<std::string>& names);

  std::unordered_map<std::string_view, std::vector<Column>> exact_names_;
  std::unordered_map<std::string, std::vector<Column>> loose_names_;
  // Neighbours with equal values share an entry, which keeps wide models in cache.
  std::vector<Values> domains_;
  std::vector<std::size_t> domain_of_;
};

}  // namespace tway::formats
