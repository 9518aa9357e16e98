// Writes a model in any of the formats that tway reads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tway/model.hpp"

namespace tway {

enum class ModelFormat : std::uint8_t { kJson, kPict, kActs, kActsXml, kCtwedge, kCasa, kDimacs };

std::vector<std::string_view> model_format_names();
std::optional<ModelFormat> model_format_named(std::string_view name);
/// The format that a file's extension stands for, if only one does.
std::optional<ModelFormat> model_format_of_file(const std::string& path);

struct WrittenModel {
  std::string text{};
  std::optional<std::string> constraints{};  ///< CASA's second file
  /// What is lost without a change to the valid rows, such as names in CASA.
  std::vector<std::string> warnings{};
};

/// Throws `Error`, with the reason, if the format cannot say what the model does.
WrittenModel write_model(const Model& model, ModelFormat format);

}  // namespace tway
