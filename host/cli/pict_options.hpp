// PICT's command line, with its leniencies: scripts written for it must not notice the change.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tway/pict.hpp"

namespace tway::cli {

struct PictOptions {
  PictSyntax syntax;
  std::optional<int> order;
  bool exhaustive = false;
  std::string seed_file;
  std::optional<std::uint16_t> random_seed;
  bool statistics = false;
  bool json = false;
  bool preview = false;
  bool approximate = false;

  /// Sets the model's strength, if an order was given.
  void apply_order(Model& model) const;
};

/// Throws `Error` for an option that is unknown, malformed or repeated.
PictOptions parse_pict_options(std::span<const std::string> words);

std::string_view pict_usage();

}  // namespace tway::cli
