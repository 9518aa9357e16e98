#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/compare/comparison.hpp"
#include "cli/console.hpp"
#include "formats/csv.hpp"

namespace tway::cli {
namespace {

constexpr std::size_t kFaultSizes = kLargestFault - kSmallestFault + 1;

double megabytes(const Record& record) {
  return static_cast<double>(record.peak_bytes) / (1 << 20);
}

std::vector<std::string> row_of_means(const std::vector<Record>& done) {
  const auto mean = [&](const auto& figure) {
    double sum = 0;
    for (const Record& record : done) sum += static_cast<double>(std::invoke(figure, record));
    return sum / static_cast<double>(done.size());
  };
  std::vector<std::string> row = {
      fmt::format("{:.2f}", mean(&Record::rows)),
      grouped(std::ranges::min(done, {}, &Record::rows).rows),
      fmt::format("{:.4f}", mean(&Record::seconds)), fmt::format("{:.1f}", mean(megabytes)),
      grouped(static_cast<std::uint64_t>(std::round(mean(&Record::checks))))};
  for (std::size_t size = 0; size < kFaultSizes; ++size) {
    const auto has_it = [&](const Record& record) { return size < record.detected.size(); };
    const auto percent = [&](const Record& record) { return 100 * record.detected[size]; };
    row.push_back(std::ranges::all_of(done, has_it) ? fmt::format("{:.1f}%", mean(percent)) : "");
  }
  return row;
}

std::string aligned(const Table& table) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t at = 1; at < row.size(); ++at)
      text += fmt::format("  {:>{}}", row[at], widths[at]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

/// One object for each run, all with the same keys.
nlohmann::ordered_json list_of_runs(const Comparison& comparison) {
  using Json = nlohmann::ordered_json;
  Json runs = Json::array();
  for (std::size_t at = 0; at < comparison.records.size(); ++at) {
    const Record& record = comparison.records[at];
    const std::size_t group = at / comparison.runs;
    const Pairing& pairing = comparison.pairings[group % comparison.pairings.size()];
    const auto if_done = [&](const Json& figure) { return record.done() ? figure : Json(); };
    Json& run = runs.emplace_back();
    run["model"] = comparison.models[group / comparison.pairings.size()];
    run["strength"] = if_done(record.strength);
    run["algorithm"] = pairing.algorithm;
    run["handler"] = pairing.handler;
    run["seed"] = comparison.first_seed + at % comparison.runs;
    run["rows"] = if_done(record.rows);
    run["seconds"] = if_done(record.seconds);
    run["peak_mb"] = if_done(std::round(10 * megabytes(record)) / 10);
    run["checks"] = if_done(record.checks);
    for (std::size_t size = 0; size < kFaultSizes; ++size) {
      run[fmt::format("detected_{}", kSmallestFault + size)] =
          size < record.detected.size() ? Json(record.detected[size]) : Json();
    }
    run["verified"] = record.done();
    run["error"] = record.error;
  }
  return runs;
}

}  // namespace

Table table_of_means(const Comparison& comparison, std::optional<std::size_t> model) {
  Table table = {{"pairing", "runs", "rows", "least", "seconds", "peak MB", "checks"}};
  for (int size = kSmallestFault; size <= kLargestFault; ++size)
    table.front().push_back(fmt::format("{}-way", size));
  for (std::size_t pairing = 0; pairing < comparison.pairings.size(); ++pairing) {
    std::vector<Record> done;
    std::size_t all = 0;
    for (std::size_t of = 0; of < comparison.models.size(); ++of) {
      if (model && of != *model) continue;
      std::ranges::copy_if(comparison.runs_of(of, pairing), std::back_inserter(done),
                           &Record::done);
      all += comparison.runs;
    }
    std::vector<std::string>& row = table.emplace_back();
    row = {comparison.pairings[pairing].label(),
           done.size() == all ? grouped(all) : fmt::format("{} of {}", done.size(), all)};
    if (!done.empty()) std::ranges::move(row_of_means(done), std::back_inserter(row));
  }
  // The least of all runs on different models says nothing.
  for (auto& row : table) {
    if (!model && row.size() > 3) row.erase(row.begin() + 3);
  }
  return table;
}

std::string as_text(const Comparison& comparison) {
  std::string text;
  for (std::size_t model = 0; model < comparison.models.size(); ++model)
    text += fmt::format("{}\n{}\n", comparison.models[model],
                        aligned(table_of_means(comparison, model)));
  if (comparison.models.size() > 1)
    text += fmt::format("all models\n{}\n", aligned(table_of_means(comparison, std::nullopt)));
  return text + "Figures are means. N-way is the share of random faults of N values detected.\n";
}

std::string as_json(const Comparison& comparison) {
  return list_of_runs(comparison).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

std::string as_csv(const Comparison& comparison) {
  std::string text;
  for (const auto& run : list_of_runs(comparison)) {
    std::vector<std::string> keys;
    std::vector<std::string> cells;
    for (const auto& [key, value] : run.items()) {
      keys.push_back(key);
      if (value.is_null() || (value.is_string() && value.get<std::string>().empty())) {
        cells.emplace_back();
      } else {
        cells.push_back(value.is_string() ? formats::spreadsheet_field(value.get<std::string>())
                                          : value.dump());
      }
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(keys, ","));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace tway::cli
