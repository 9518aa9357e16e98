// The manual page and the shells' completions, from the tables of commands and options.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "formats/text.hpp"

namespace tway::cli {
namespace {

std::vector<const OptionSpec*> options_of(const CommandSpec& command) {
  std::vector<const OptionSpec*> options;
  for (const OptionSpec& option : option_specs()) {
    if ((option.scopes & command.scope) != 0) options.push_back(&option);
  }
  return options;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return fmt::to_string(fmt::join(formats::split(text, from), to));
}

std::string manual_page() {
  const auto roff = [](std::string_view text) { return "\\&" + replaced(text, "-", "\\-"); };
  std::string page = R"(.TH TWAY 1 "" "tway )" TWAY_VERSION R"("
.SH NAME
tway \- generate covering arrays
.SH SYNOPSIS
.B tway
[\fICOMMAND\fR] \fIOPERANDS\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
A covering array is a small set of test rows that holds every valid combination of any t parameter
values. MODEL is a PICT, ACTS, CTWedge, JSON, CASA or DIMACS file, \- for standard input, or a level
spec such as '3^20 2^5'.
.B tway pict
takes PICT's command line.
.SH COMMANDS
)";
  for (const CommandSpec& command : command_specs()) {
    page += fmt::format(".SS tway {} {}\n{}.\n", command.name, usage_of(command.operands),
                        roff(command.help));
    for (const OptionSpec* option : options_of(command)) {
      page +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(replaced(option->names, ",", ", ")),
                      option->value_name, roff(option->help));
    }
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 a fault in an array, or a failed job; 2 bad input or usage; 3 no complete array within the
time or memory, or the device asked for is missing; 70 a bug in tway.
)";
}

std::string bash_completion() {
  std::vector<std::string_view> commands;
  std::string cases;
  for (const CommandSpec& command : command_specs()) {
    std::vector<std::string> names;
    for (const OptionSpec* option : options_of(command))
      names.push_back(replaced(option->names, ",", " "));
    // A model as the first word means the first command, whose case therefore comes last.
    cases.insert(0, fmt::format("    {}) words='{} --help' ;;\n",
                                commands.empty() ? "*" : command.name, fmt::join(names, " ")));
    commands.emplace_back(command.name);
  }
  return fmt::format(R"sh(_tway() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $word != -* ]]; then
    ((COMP_CWORD == 1)) && [[ $word != *[./]* ]] || return 0
    words='{} pict'
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _tway tway
)sh",
                     cases, fmt::join(commands, " "));
}

std::string zsh_completion() {
  const auto quoted = [](std::string_view text) { return replaced(text, "'", "'\\''"); };
  std::string commands;
  std::string cases;
  for (const CommandSpec& command : command_specs()) {
    std::string specs;
    for (const OptionSpec* option : options_of(command)) {
      for (const std::string_view name : formats::split(option->names, ",")) {
        specs += fmt::format(
            " \\\n    '*{}[{}]{}'", name, quoted(option->help),
            option->value_name.empty() ? "" : fmt::format(":{}:_files", option->value_name));
      }
    }
    cases.insert(0, fmt::format("  {}) _arguments{} '*:file:_files' ;;\n",
                                commands.empty() ? "*" : command.name, specs));
    commands += fmt::format(" '{}:{}'", command.name, quoted(command.help));
  }
  return fmt::format(
      "#compdef tway\nlocal -a commands=({} )\n((CURRENT == 2)) && _describe command commands\n"
      "case $words[2] in\n{}esac\n",
      commands, cases);
}

std::string fish_completion() {
  const auto quoted = [](std::string_view text) { return replaced(text, "'", "\\'"); };
  std::string script;
  for (const CommandSpec& command : command_specs()) {
    script += fmt::format("complete -c tway -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          quoted(command.help));
    for (const OptionSpec* option : options_of(command)) {
      const std::string names = replaced(replaced(option->names, "--", "-l "), ",", " ");
      script += fmt::format("complete -c tway -n '__fish_seen_subcommand_from {}' {}{} -d '{}'\n",
                            command.name,
                            option->names.starts_with("--") ? names : "-s " + names.substr(1),
                            option->value_name.empty() ? "" : " -r", quoted(option->help));
    }
  }
  return script;
}

}  // namespace

Exit run_reference(const Arguments& arguments) {
  for (const auto& [name, write] :
       {std::pair("man", manual_page), std::pair("bash", bash_completion),
        std::pair("zsh", zsh_completion), std::pair("fish", fish_completion)}) {
    if (arguments.topic != name) continue;
    print(write());
    return Exit::kDone;
  }
  throw Error(Error::Kind::kBadInput, "expected man, bash, zsh or fish");
}

}  // namespace tway::cli
