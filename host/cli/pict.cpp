#include "cli/pict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <new>
#include <ostream>
#include <utility>
#include <vector>

#include "cli/console.hpp"
#include "cli/generation.hpp"
#include "cli/output_file.hpp"
#include "cli/signals.hpp"
#include "tway/generate.hpp"
#include "tway/verify.hpp"

namespace tway::cli {
namespace {

enum class Status : std::uint8_t {
  kSuccess,
  kOutOfMemory,
  kGenerationFailed,
  kBadOption,
  kBadModel,
  kBadConstraints,
  kBadSeedFile,
};

constexpr std::size_t kPreviewRows = 25;

void report(std::string_view label, std::string_view message) {
  write_to_stderr(fmt::format("{}: {}\n", label, message));
}

// PICT takes files in the system's code page, and has no option to name one.
Source read_pict_file(const std::string& path) {
  Source source = read_source(path, "windows-1252");
  if (needs_encoding(source)) {
    report("Input Warning",
           fmt::format("{} is not UTF-8, so it is read as Windows-1252. For another encoding, save "
                       "it as UTF-8 or use 'tway generate --encoding'",
                       source.name));
  }
  return source;
}

bool has_negative(const Model& model, Row row) {
  for (Column column = 0; column < std::ssize(row); ++column) {
    const Parameter& parameter = model.parameters[column];
    if (!parameter.is_result && parameter.traits_of(row[column]).negative) return true;
  }
  return false;
}

Array with_negative_rows_last(const Model& model, const Array& rows) {
  Array sorted;
  for (const bool late : {false, true}) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const bool is_late = row >= model.required.size() && has_negative(model, rows[row]);
      if (is_late == late) sorted.push_back(rows[row]);
    }
  }
  return sorted;
}

void warn_of_dead_values(const Model& model, const Array& rows) {
  std::string list;
  for (const auto [column, value] : unused_values(model, rows)) {
    const Parameter& parameter = model.parameters[column];
    list += fmt::format("\n  {}: {}", parameter.name, parameter.values[value]);
  }
  if (list.empty()) return;
  report("Constraints Warning",
         "Restrictive constraints. Output will not contain following values: " + list);
}

/// PICT counts the tuples of ordinary values only.
std::string statistics(Model model, const Array& rows, bool with_coverage, std::int64_t seconds) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const std::vector<Value> negative = model.parameters[column].negative_values();
    if (!negative.empty()) model.constraints.push_back({.condition = !is_in(column, negative)});
  }
  const Verdict verdict = verify(model, rows, {.max_examples = 0});
  std::string text = fmt::format("Combinations:   {}\n", verdict.covered + verdict.missing);
  if (with_coverage) {
    text += fmt::format("Covered:        {} ({}%)\n", verdict.covered,
                        static_cast<int>(verdict.percent_covered()));
  }
  return text + fmt::format("Generated tests:{}\nGeneration time:{}:{:02}:{:02}\n", rows.size(),
                            seconds / 3600, seconds / 60 % 60, seconds % 60);
}

Options search_options(const PictOptions& given, const Model& model) {
  Options options;
  options.seed += given.random_seed.value_or(0);
  options.cancel = &cancel_on_interrupt();
  if (given.preview) {
    options.effort = 0;
    options.max_rows = model.required.size() + kPreviewRows;
  }
  return options;
}

/// Keeps `blame` at the status that an error would deserve.
void run(const std::vector<std::string>& words, Status& blame) {
  const auto start = std::chrono::steady_clock::now();
  const PictOptions given = parse_pict_options(std::span(words).subspan(1));

  blame = Status::kBadModel;
  LoadedModel loaded = parse_pict(read_pict_file(words.front()), given.syntax);
  for (const std::string& warning : loaded.warnings) report("Input Warning", warning);
  Model& model = loaded.model;
  given.apply_order(model);
  validate(model);

  blame = Status::kBadSeedFile;
  if (!given.seed_file.empty())
    add_pict_seeds(model, read_pict_file(given.seed_file), given.syntax);

  blame = Status::kGenerationFailed;
  Result result = generate(model, search_options(given, model));
  if (!model.negative_prefix.empty()) result.rows = with_negative_rows_last(model, result.rows);
  if (result.complete &&
      std::ranges::all_of(result.rows, [&](Row row) { return has_negative(model, row); })) {
    throw Error(Error::Kind::kNoValidRow,
                "every row that meets the constraints has a negative value",
                {.file = words.front()});
  }

  if (given.random_seed) report("Used seed", std::to_string(*given.random_seed));
  if (given.statistics) {
    const auto spent =
        std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    print(statistics(model, result.rows, given.approximate, spent.count()));
    return;
  }
  if (result.complete) warn_of_dead_values(model, result.rows);
  OutputFile("-").write([&](std::ostream& out) {
    write_array(out, model, result.rows, given.json ? ArrayFormat::kPictJson : ArrayFormat::kPict);
  });
}

Status run_and_report(const std::vector<std::string>& words) {
  if (words.empty() || words[0] == "/?" || words[0] == "-?" || words[0] == "--help") {
    print(pict_usage());
    return Status::kBadOption;
  }
  Status blame = Status::kBadOption;
  try {
    run(words, blame);
    return Status::kSuccess;
  } catch (const PictConstraintError& error) {
    report("Input Error", error.what());
    return Status::kBadConstraints;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kNoValidRow) blame = Status::kBadConstraints;
    report(blame == Status::kBadSeedFile        ? "Seeding Error"
           : blame == Status::kGenerationFailed ? "Generation Error"
                                                : "Input Error",
           error.what());
    return blame;
  } catch (const std::bad_alloc&) {
    write_to_stderr("System Error: out of memory\n");
    return Status::kOutOfMemory;
  }
}

}  // namespace

int run_pict(std::span<const char* const> words) {
  return static_cast<int>(run_and_report({words.begin(), words.end()}));
}

void add_pict_seeds(Model& model, Source seeds, const PictSyntax& syntax) {
  const std::string name = seeds.name;
  const ParsedArray parsed = parse_pict_seeds(model, std::move(seeds), syntax);
  for (const std::string& warning : parsed.warnings) report("Seeding Warning", warning);
  std::vector<bool> dropped(parsed.rows.size());
  for (const InvalidRow& invalid : find_invalid_rows(model, parsed.rows)) {
    dropped[invalid.row] = true;
    report("Seeding Warning", fmt::format("{}:{}: this row is dropped: it {}", name,
                                          parsed.lines[invalid.row], invalid.reason));
  }
  for (std::size_t row = 0; row < dropped.size(); ++row) {
    if (!dropped[row]) model.required.push_back(parsed.rows[row]);
  }
}

}  // namespace tway::cli
