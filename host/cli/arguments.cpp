#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output_file.hpp"

namespace tway::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  tway '3^4 2^5'
  tway shop.pict -t 3 --time 60 -o rows.csv
  tway verify shop.pict rows.csv -t 3
  tway convert shop.pict -o shop.json
  tway compare shop.pict -o report.html
  tway batch jobs.json -o results
  tway 3 shop.ctw
  tway pict shop.pict /o:3      (PICT's options, output and exit codes)

'tway COMMAND --help' lists a command's options.)";

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

void add_option(CLI::App& command, const OptionSpec& spec, Arguments& arguments) {
  if (spec.value_name.empty()) {
    command.add_flag_callback(
        std::string(spec.names), [&] { spec.store(arguments, ""); }, spec.help);
    return;
  }
  const auto store = [&spec, &arguments](const CLI::results_t& texts) {
    for (const std::string& text : texts) store_option(spec, arguments, text);
    return true;
  };
  command.add_option(std::string(spec.names), store, spec.help)
      ->type_name(std::string(spec.value_name))
      ->take_all();
}

void add_operands(CLI::App& command, Operands operands, Arguments& arguments) {
  const auto add = [&](const char* name, auto& target, const char* help) {
    return command.add_option(name, target, help)->type_name("")->required();
  };
  if (operands == Operands::kTopic) {
    add("TOPIC", arguments.topic, "man, bash, zsh or fish");
  } else if (operands == Operands::kJobs) {
    add("JOBS", arguments.jobs, "A JSON or CSV list of jobs, or - for standard input");
  } else if (operands == Operands::kModels) {
    add("MODEL", arguments.models, "Model files in any format, or level specs");
  } else {
    add("MODEL", arguments.model,
        "A PICT, ACTS, CTWedge, JSON, CASA or DIMACS file, - for standard input, or a level spec "
        "such as '3^20 2^5'");
  }
  if (operands == Operands::kModelAndArray)
    add("ARRAY", arguments.array, "A file of rows in any format, or - for standard input");
}

void add_command(CLI::App& app, const CommandSpec& spec, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(spec.name, spec.help);
  command.footer("")->allow_extras();
  command.callback([&] { arguments.command = spec.run; });
  add_operands(command, spec.operands, arguments);
  for (const OptionSpec& option : option_specs()) {
    if ((option.scopes & spec.scope) != 0) add_option(command, option, arguments);
  }
}

/// The CT Competition's call, `tway STRENGTH MODEL`. A level spec that lacks its quotes is not one.
bool starts_with_strength(std::span<const char* const> words) {
  const auto is_number = [](std::string_view word) {
    return word.find_first_not_of("0123456789") == std::string_view::npos;
  };
  if (words.size() < 2 || !is_number(words[0]) || is_number(words[1])) return false;
  const std::string_view model = words[1];
  return (model == "-" || !model.starts_with('-')) && model.find('^') == std::string_view::npos;
}

bool is_command_or_query(std::string_view word) {
  return word == "-h" || word == "--help" || word == "--version" ||
         std::ranges::any_of(command_specs(),
                             [&](const CommandSpec& spec) { return word == spec.name; });
}

void refuse_extras(const CLI::App& command, const Arguments& arguments, bool command_was_named) {
  std::vector<std::string> extras = command.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string& extra = extras.front();
  if (extra.size() > 1 && extra.front() == '-') {
    refuse(fmt::format("unknown option {}; see 'tway {} --help'", extra, command.get_name()));
  }
  if ((arguments.array + extra).find('^') != std::string::npos) {
    refuse(fmt::format("unexpected argument '{}'; put a level spec in quotes", extra));
  }
  if (!command_was_named) {
    refuse(
        fmt::format("'{}' is not a command, and as a model it cannot be followed by '{}'; see "
                    "'tway --help'",
                    arguments.model, extra));
  }
  refuse(fmt::format("unexpected argument '{}'; see 'tway {} --help'", extra, command.get_name()));
}

}  // namespace

std::optional<Arguments> parse_arguments(std::span<const char* const> words) {
  Arguments arguments;
  CLI::App app("Small sets of tests that hold every valid combination of any t parameters.",
               "tway");
  app.set_version_flag("--version", "tway " TWAY_VERSION);
  app.require_subcommand(1);
  app.footer(kExamples);
  app.get_formatter()->enable_footer_formatting(false);
  for (const CommandSpec& command : command_specs()) add_command(app, command, arguments);
  if (words.empty()) refuse("expected a command or a model\n\n" + app.help());

  // CLI11 takes the words last first.
  std::vector<std::string> reversed(words.rbegin(), words.rend());
  const bool command_was_named = is_command_or_query(words.front());
  if (starts_with_strength(words)) reversed.emplace_back("--strength");
  if (!command_was_named) reversed.emplace_back(command_specs().front().name);
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return std::nullopt;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    refuse(fmt::format("{} needs a value", message.substr(0, message.find(':'))));
  } catch (const CLI::ParseError& error) {
    refuse(fmt::format("{}; see 'tway --help'", error.what()));
  }
  refuse_extras(*app.get_subcommands().front(), arguments, command_was_named);

  const std::array inputs = {arguments.model, arguments.array, arguments.include.value_or("")};
  if (std::ranges::count(inputs, "-") > 1) refuse("only one input can be standard input");
  return arguments;
}

}  // namespace tway::cli
