// The comparison as a page.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cli/compare/comparison.hpp"
#include "cli/compare/rank_tests.hpp"
#include "cli/console.hpp"
#include "cli/html/page.hpp"
#include "cli/html/plots.hpp"

namespace tway::cli {
namespace {

constexpr std::string_view kMethod =
    "<p>Every array was verified. <i>Checks</i> are the rows whose validity the algorithm asked "
    "about, and <i>N-way</i> is the share of random valid tuples of N values that the array holds. "
    "The rank tests set each pairing against the one with the lowest mean. <i>p</i> is the "
    "Mann-Whitney U test's, two-sided and with Holm's correction. <i>A</i> is Vargha and Delaney's "
    "effect size: the chance that a run of this pairing has the higher figure, where 0.5 is no "
    "difference and 0.71 or more a large one.</p>\n";

/// The finished runs of one pairing.
struct Entry {
  std::size_t pairing;
  std::vector<double> rows{}, seconds{};
};
using Figure = std::vector<double> Entry::*;

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

std::vector<Entry> entries_of(const Comparison& comparison, std::size_t model) {
  std::vector<Entry> entries;
  for (std::size_t pairing = 0; pairing < comparison.pairings.size(); ++pairing) {
    Entry entry{.pairing = pairing};
    for (const Record& record : comparison.runs_of(model, pairing)) {
      if (!record.done()) continue;
      entry.rows.push_back(static_cast<double>(record.rows));
      entry.seconds.push_back(record.seconds);
    }
    if (!entry.rows.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

const Entry& lowest(const std::vector<Entry>& entries, Figure figure) {
  return *std::ranges::min_element(entries, {}, [&](const Entry& of) { return mean(of.*figure); });
}

/// The place of a pairing's algorithm, or handler, among the distinct ones.
int style_of(const Comparison& comparison, std::size_t pairing, std::string Pairing::* part) {
  std::vector<std::string> seen;
  for (const Pairing& other : comparison.pairings) {
    if (other.*part == comparison.pairings[pairing].*part) break;
    if (std::ranges::count(seen, other.*part) == 0) seen.push_back(other.*part);
  }
  return static_cast<int>(seen.size());
}

std::string plots(const Comparison& comparison, const std::vector<Entry>& entries,
                  const std::string& size_title) {
  std::vector<html::Sample> sizes;
  std::vector<html::Sample> times;
  std::vector<html::Series> points;
  for (const Entry& entry : entries) {
    const std::string label = comparison.pairings[entry.pairing].label();
    const int colour = style_of(comparison, entry.pairing, &Pairing::algorithm);
    sizes.push_back({.label = label, .colour = colour, .values = entry.rows});
    times.push_back({.label = label, .colour = colour, .values = entry.seconds});
    points.push_back({.label = label,
                      .colour = colour,
                      .shape = style_of(comparison, entry.pairing, &Pairing::handler),
                      .points = {{mean(entry.seconds), mean(entry.rows)}}});
  }
  const html::AxisSpec size{.title = size_title};
  const html::AxisSpec time{.title = "seconds", .logarithmic = true};
  return fmt::format(
      "<div class=\"figures\">\n{}{}{}</div>\n", html::box_plot("Size", size, sizes),
      html::box_plot("Time", time, times),
      html::xy_plot("Mean size against mean time", time, size, points, html::Marks::kPoints));
}

std::string rank_tests(const Comparison& comparison, const std::vector<Entry>& entries) {
  Table table = {{"pairing", "rows: p", "rows: A", "time: p", "time: A"}};
  for (const Entry& entry : entries) table.push_back({comparison.pairings[entry.pairing].label()});
  for (const Figure figure : {&Entry::rows, &Entry::seconds}) {
    const Entry& best = lowest(entries, figure);
    std::vector<double> p;
    std::vector<double> effects;
    for (const Entry& entry : entries) {
      if (&entry == &best) continue;
      const RankTest test = rank_test(entry.*figure, best.*figure);
      p.push_back(test.p);
      effects.push_back(test.a_above_b);
    }
    p = holm(p);
    for (std::size_t at = 0, tested = 0; at < entries.size(); ++at) {
      const bool is_best = &entries[at] == &best;
      table[at + 1].push_back(is_best ? "lowest" : fmt::format("{:.2g}", p[tested]));
      table[at + 1].push_back(is_best ? "" : fmt::format("{:.2f}", effects[tested++]));
    }
  }
  return html::table(table, 1);
}

/// Each model counts once for a pairing, with its mean size over the lowest there.
std::string across_models(const Comparison& comparison) {
  std::vector<Entry> overall;
  for (std::size_t pairing = 0; pairing < comparison.pairings.size(); ++pairing)
    overall.push_back({.pairing = pairing});
  for (std::size_t model = 0; model < comparison.models.size(); ++model) {
    const std::vector<Entry> entries = entries_of(comparison, model);
    for (const Entry& entry : entries) {
      overall[entry.pairing].rows.push_back(mean(entry.rows) /
                                            mean(lowest(entries, &Entry::rows).rows));
      overall[entry.pairing].seconds.push_back(mean(entry.seconds));
    }
  }
  std::erase_if(overall, [](const Entry& entry) { return entry.rows.empty(); });
  return "<h2>All models</h2>\n" + html::table(table_of_means(comparison, std::nullopt), 1) +
         plots(comparison, overall, "rows, over the lowest mean on each model");
}

std::string of_one_model(const Comparison& comparison, std::size_t model) {
  const std::vector<Entry> entries = entries_of(comparison, model);
  std::string markup = html::table(table_of_means(comparison, model), 1);
  for (std::size_t pairing = 0; pairing < comparison.pairings.size(); ++pairing) {
    const std::span<const Record> runs = comparison.runs_of(model, pairing);
    const auto failed =
        std::ranges::find_if(runs, [](const Record& of) { return !of.error.empty(); });
    if (failed == runs.end()) continue;
    markup += fmt::format("<p class=\"bad\">{} failed: {}</p>\n",
                          html::escaped(comparison.pairings[pairing].label()),
                          html::escaped(failed->error));
  }
  if (!entries.empty())
    markup += plots(comparison, entries, "rows") + "<h3>Rank tests</h3>\n" +
              rank_tests(comparison, entries);
  constexpr std::size_t kMostUnfolded = 3;
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n",
                     comparison.models.size() <= kMostUnfolded ? " open" : "",
                     html::escaped(comparison.models[model]), markup);
}

}  // namespace

std::string as_html(const Comparison& comparison) {
  std::string body = fmt::format(
      "<p>{} on {}, with {} each.</p>\n{}", counted(comparison.pairings.size(), "pairing"),
      counted(comparison.models.size(), "model"), counted(comparison.runs, "run"), kMethod);
  if (comparison.models.size() > 1) body += across_models(comparison);
  for (std::size_t model = 0; model < comparison.models.size(); ++model)
    body += of_one_model(comparison, model);
  return html::page("Algorithms and constraint handlers", body);
}

}  // namespace tway::cli
