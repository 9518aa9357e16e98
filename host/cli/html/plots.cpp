#include "cli/html/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/html/page.hpp"

namespace tway::cli::html {
namespace {

// Okabe and Ito's colours, which stay apart for the colour-blind.
constexpr std::array kColours = {"#000000", "#0072b2", "#e69f00", "#009e73",
                                 "#cc79a7", "#d55e00", "#56b4e9", "#999999"};
// A circle, a square, a triangle, a diamond and a cross.
constexpr std::array kShapes = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z",
                                "m0-5l5 9h-10z", "m0-5l5 5l-5 5l-5-5z", "m-4-4l8 8m0-8l-8 8"};
constexpr double kLine = 19, kLetter = 6.6, kPlotWidth = 370, kBelow = 42, kLeastLogarithmic = 1e-6;

const char* colour_of(int number) { return kColours[number % kColours.size()]; }

/// Maps values to pixels, between round numbers that take in all that it was given.
class Axis {
 public:
  Axis(const AxisSpec& spec, const std::vector<double>& values, double from, double to)
      : logarithmic_(spec.logarithmic), from_(from), to_(to) {
    if (!values.empty()) {
      low_ = scaled(std::ranges::min(values));
      high_ = scaled(std::ranges::max(values));
    }
    if (high_ - low_ < 1e-9) {
      low_ -= 1;
      high_ += 1;
    }
    const double rough = (high_ - low_) / 5;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    if (logarithmic_) step_ = std::ceil(step_);
    low_ = std::floor(low_ / step_) * step_;
    high_ = std::ceil(high_ / step_) * step_;
  }

  double operator()(double value) const {
    return from_ + (to_ - from_) * (scaled(value) - low_) / (high_ - low_);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int step = 0; low_ + step * step_ < high_ + step_ / 2; ++step)
      values.push_back(logarithmic_ ? std::pow(10, low_ + step * step_) : low_ + step * step_);
    return values;
  }

 private:
  [[nodiscard]] double scaled(double value) const {
    return logarithmic_ ? std::log10(std::max(value, kLeastLogarithmic)) : value;
  }

  bool logarithmic_;
  double from_, to_, low_ = 0, high_ = 1, step_ = 1;
};

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y + 4, anchor,
                     escaped(text));
}

std::string lower_axis(const Axis& axis, const AxisSpec& spec, double top, double bottom) {
  std::string svg;
  const std::vector<double> ticks = axis.ticks();
  for (const double tick : ticks) {
    svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", axis(tick), top, bottom);
    svg += label(axis(tick), bottom + 12, "middle", fmt::format("{:g}", tick));
  }
  return svg +
         label((axis(ticks.front()) + axis(ticks.back())) / 2, bottom + 30, "middle", spec.title);
}

std::string figure(const std::string& caption, double width, double height,
                   const std::string& svg) {
  return fmt::format(
      "<figure><figcaption>{0}</figcaption><svg role=\"img\" aria-label=\"{0}\" width=\"{1:.0f}\" "
      "height=\"{2:.0f}\" viewBox=\"0 0 {1:.0f} {2:.0f}\">\n{3}</svg></figure>\n",
      escaped(caption), width, height, svg);
}

template <class Labelled>
double label_width(const std::vector<Labelled>& items) {
  std::size_t letters = 0;
  for (const Labelled& item : items) letters = std::max(letters, item.label.size());
  return kLetter * static_cast<double>(letters) + 14;
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  return std::lerp(sorted[static_cast<std::size_t>(place)],
                   sorted[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
}

std::string mark(const Series& series, double x, double y, const std::string& title) {
  return fmt::format(
      R"(<path d="M{0:.1f} {1:.1f}{2}" stroke="{3}" fill="{3}" fill-opacity=".35"><title>{4}</title></path>)",
      x, y, kShapes[series.shape % kShapes.size()], colour_of(series.colour), escaped(title));
}

}  // namespace

std::string box_plot(const std::string& caption, const AxisSpec& axis,
                     const std::vector<Sample>& samples) {
  std::vector<double> all;
  for (const Sample& sample : samples) std::ranges::copy(sample.values, std::back_inserter(all));
  const double left = label_width(samples);
  const double bottom = kLine * static_cast<double>(samples.size());
  const Axis x(axis, all, left, left + kPlotWidth);
  std::string svg = lower_axis(x, axis, 0, bottom);
  for (double y = kLine / 2; const Sample& sample : samples) {
    std::vector<double> sorted = sample.values;
    std::ranges::sort(sorted);
    const auto at = [&](double share) { return x(quantile(sorted, share)); };
    svg += label(left - 8, y, "end", sample.label);
    svg += fmt::format(
        R"(<g stroke="{0}" fill="{0}" fill-opacity=".25"><title>median {7:.4g}</title>)"
        R"(<path d="M{2:.1f} {1}H{3:.1f}v-6H{5:.1f}v12H{3:.1f}v-6M{5:.1f} {1}H{6:.1f}"/>)"
        R"(<path stroke-width="2.5" d="M{4:.1f} {1}m0-7v14"/></g>)"
        "\n",
        colour_of(sample.colour), y, at(0), at(0.25), at(0.5), at(0.75), at(1),
        quantile(sorted, 0.5));
    y += kLine;
  }
  return figure(caption, left + kPlotWidth + 24, bottom + kBelow, svg);
}

std::string xy_plot(const std::string& caption, const AxisSpec& x, const AxisSpec& y,
                    const std::vector<Series>& series, Marks marks) {
  constexpr double kLeft = 66, kTop = 10, kRight = kLeft + kPlotWidth;
  const double bottom = kTop + std::max(300.0, kLine * static_cast<double>(series.size()));
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& one : series) {
    for (const auto& [across, up] : one.points) {
      xs.push_back(across);
      ys.push_back(up);
    }
  }
  const Axis across(x, xs, kLeft, kRight);
  const Axis up(y, ys, bottom, kTop);
  std::string svg = lower_axis(across, x, kTop, bottom);
  for (const double tick : up.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", kLeft, up(tick), kRight);
    svg += label(kLeft - 6, up(tick), "end", fmt::format("{:g}", tick));
  }
  svg += fmt::format("<g transform=\"rotate(-90)\">{}</g>\n",
                     label(-(kTop + bottom) / 2, 10, "middle", y.title));
  for (double legend = kTop + kLine / 2; const Series& one : series) {
    std::string path;
    for (const auto& [at_x, at_y] : one.points) {
      path += marks == Marks::kLines ? fmt::format("{:.1f},{:.1f} ", across(at_x), up(at_y))
                                     : mark(one, across(at_x), up(at_y),
                                            fmt::format("{}: {:g}, {:g}", one.label, at_x, at_y));
    }
    svg += marks == Marks::kPoints
               ? path
               : fmt::format(R"(<polyline fill="none" stroke-width="2" stroke="{}" points="{}"/>)",
                             colour_of(one.colour), path);
    svg += mark(one, kRight + 20, legend, one.label) +
           label(kRight + 30, legend, "start", one.label) + '\n';
    legend += kLine;
  }
  return figure(caption, kRight + 24 + label_width(series), bottom + kBelow, svg);
}

std::string triangle_map(const std::string& caption, const std::vector<std::string>& names,
                         const std::vector<std::vector<Tile>>& tiles) {
  constexpr double kLongestName = 24;
  const auto count = static_cast<double>(names.size());
  const double side = std::clamp(300 / count, 14.0, 40.0);
  double margin = 0;
  for (const std::string& name : names)
    margin =
        std::max(margin, kLetter * std::min(kLongestName, static_cast<double>(name.size())) + 14);
  const double bottom = side * (count - 1);
  std::string svg;
  for (std::size_t line = 1; line < names.size(); ++line) {
    const double before = side * static_cast<double>(line - 1);
    svg += label(margin - 6, before + side / 2, "end", fmt::format("{:.24}", names[line]));
    svg += fmt::format("<g transform=\"rotate(-90)\">{}</g>\n",
                       label(-bottom - 6, margin + before + side / 2, "end",
                             fmt::format("{:.24}", names[line - 1])));
    for (std::size_t at = 0; at < line; ++at) {
      const Tile& tile = tiles[line][at];
      svg += fmt::format(
          R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}" fill="{3}" fill-opacity="{4:.2f}">)"
          "<title>{5}</title></rect>\n",
          margin + side * static_cast<double>(at), before, side - 1,
          tile.alarming ? "#d1261a" : kColours[1], 0.1 + 0.9 * tile.depth,
          escaped(fmt::format("{:.80} and {:.80}: {}", names[at], names[line], tile.text)));
    }
  }
  return figure(caption, margin + bottom + side, bottom + margin, svg);
}

}  // namespace tway::cli::html
