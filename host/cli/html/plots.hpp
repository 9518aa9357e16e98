// Plots as figures with inline SVG. Every label is text.
#pragma once

#include <string>
#include <vector>

namespace tway::cli::html {

struct AxisSpec {
  std::string title;
  bool logarithmic = false;
};

struct Sample {
  std::string label;
  int colour;  ///< any number; equal ones look alike
  std::vector<double> values;
};

/// Quartiles and the median as a box, with whiskers to the least and the greatest value.
std::string box_plot(const std::string& caption, const AxisSpec& axis,
                     const std::vector<Sample>& samples);

struct Series {
  std::string label;
  int colour = 0, shape = 0;
  std::vector<std::pair<double, double>> points{};
};

enum class Marks : bool { kPoints, kLines };

std::string xy_plot(const std::string& caption, const AxisSpec& x, const AxisSpec& y,
                    const std::vector<Series>& series, Marks marks);

struct Tile {
  bool alarming;  ///< red in place of blue
  double depth;   ///< of the colour, from 0 to 1
  std::string text;
};

/// `tiles[i][j]` is for `names[i]` and an earlier name.
std::string triangle_map(const std::string& caption, const std::vector<std::string>& names,
                         const std::vector<std::vector<Tile>>& tiles);

}  // namespace tway::cli::html
