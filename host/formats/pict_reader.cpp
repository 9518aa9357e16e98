// The line-based part of a PICT model: parameters, then sub-models, then where constraints begin.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/letter_case.hpp"
#include "formats/model_formats.hpp"
#include "formats/pict.hpp"
#include "formats/spelling.hpp"

namespace tway {
namespace formats {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr double kLargestCount = 1e9;

/// A number of 1 or more, without its fraction.
std::optional<int> count_in(std::string_view text) {
  const std::optional<double> number = parse_number(trimmed(text));
  if (!number || !(*number >= 1)) return std::nullopt;
  return static_cast<int>(std::min(*number, kLargestCount));
}

bool starts_with_function(std::string_view lower) {
  constexpr std::size_t kNameLength = std::string_view("isnegative").size();
  return (lower.starts_with("isnegative") || lower.starts_with("ispositive")) &&
         trimmed(lower.substr(kNameLength)).starts_with('(');
}

// PICT's own test, less what it takes for constraints by mistake, and plus what it would silently
// turn into a column.
bool starts_constraints(std::string_view line) {
  const std::string lowered_line = ascii_lowercase(line);
  const std::string_view lower = lowered_line;
  if (lower == "if" || lower == "not" || consists_of(lower, "( \t")) return true;
  const std::size_t bracket = lower.find('[');
  const bool has_parameter = bracket != kNowhere && lower.find(']', bracket) != kNowhere;
  const std::size_t mark = lower.find_first_of(":[\"");
  if (mark != kNowhere && lower[mark] == ':') return false;
  if (starts_with_function(lower)) return false;
  const bool has_term =
      has_parameter || lower.find("isnegative") != kNowhere || lower.find("ispositive") != kNowhere;
  if (lower.starts_with("if")) {
    return has_term || (lower.ends_with(';') && lower.find(" then ") != kNowhere);
  }
  if (lower.starts_with('(') || lower.starts_with('[')) return has_term;
  if (lower.starts_with("not")) {
    const std::string_view rest = trimmed(lower.substr(3));
    if (starts_with_function(rest) || (!rest.empty() && starts_constraints(rest))) return true;
  }
  return has_parameter && lower.ends_with(';') && lower.find(',') > bracket;
}

class PictReader {
 public:
  PictReader(const Text& text, const PictSyntax& syntax, std::vector<std::string>& warnings)
      : text_(text), lines_(text), syntax_(syntax), warnings_(warnings) {}

  Model read() {
    bool past_parameters = false;
    for (const std::string_view whole_line : split(text_.view(), "\n")) {
      const std::string_view line = trimmed(whole_line);
      if (!past_parameters && is_slashed_parameter(line)) {
        warn(line, "this line is a parameter, as in PICT; start a comment with #");
      } else if (is_pict_comment(line)) {
        continue;
      }
      if (line.starts_with('{') && line.find('}') != kNowhere) {
        read_sub_model(line);
        past_parameters = true;
      } else if (starts_constraints(line.substr(0, kLongestLook))) {
        read_constraints(line);
        break;
      } else if (past_parameters) {
        fail(line,
             "expected a sub-model such as { A, B } @ 2, or a constraint; parameters go first");
      } else {
        read_parameter(whole_line);
      }
    }
    if (model_.parameters.empty()) fail(text_.view(), "expected a parameter, found nothing");
    return std::move(model_);
  }

 private:
  // Keeps the test for a constraint quick, and its recursion shallow, on any line.
  static constexpr std::size_t kLongestLook = 4'000;

  [[nodiscard]] std::size_t offset_of(std::string_view piece) const {
    return piece.data() - text_.view().data();
  }

  [[noreturn]] void fail(std::string_view at, const std::string& message) const {
    text_.fail(offset_of(at), message);
  }

  void warn(std::string_view at, const std::string& message) {
    warnings_.push_back(fmt::format("{}: {}", to_string(lines_.locate(offset_of(at))), message));
  }

  [[nodiscard]] std::optional<Column> find(std::string_view name) const {
    const auto found = columns_.find(pict_key(name, syntax_));
    return found == columns_.end() ? std::nullopt : std::optional(found->second);
  }

  // PICT has no // comments. They are taken only where it would fail.
  [[nodiscard]] bool is_slashed_parameter(std::string_view line) const {
    return line.starts_with("//") &&
           (line.find(':') != kNowhere || line.find(syntax_.value_separator) != kNowhere);
  }

  void read_parameter(std::string_view line) {
    if (const std::string lower = ascii_lowercase(trimmed(line));
        starts_with_function(lower) && lower.ends_with(';')) {
      fail(line, "the first constraint cannot start with a function; put it in parentheses");
    }
    const std::string_view mark =
        line.find(':') != kNowhere ? std::string_view(":") : syntax_.value_separator;
    const std::size_t end_of_name = line.find(mark);
    if (end_of_name == kNowhere) {
      fail(line, fmt::format("expected a parameter such as \"Size: small, large\", found {}",
                             excerpt(trimmed(line))));
    }
    Parameter parameter = read_name(trimmed(line.substr(0, end_of_name)));
    if (find(parameter.name)) {
      fail(line, fmt::format("there is already a parameter named {}", excerpt(parameter.name)));
    }
    for (const std::string_view piece :
         split(line.substr(end_of_name + mark.size()), syntax_.value_separator)) {
      read_value(trimmed(piece), parameter);
    }
    if (std::ranges::all_of(parameter.traits, &ValueTraits::negative)) {
      fail(line, fmt::format("{} needs a value that is not negative", excerpt(parameter.name)));
    }
    if (std::ranges::count(parameter.traits, ValueTraits{}) == std::ssize(parameter.traits)) {
      parameter.traits = {};
    }
    columns_.emplace(pict_key(parameter.name, syntax_), model_.column_count());
    model_.parameters.push_back(std::move(parameter));
  }

  static Parameter read_name(std::string_view name) {
    std::optional<int> order;
    const std::vector<std::string_view> parts = split(name, "@");
    if (parts.size() == 2 && parse_number(trimmed(parts[1]))) {
      name = trimmed(parts[0]);
      order = count_in(parts[1]);
    }
    return {.name = std::string(name),
            .values = {},
            .order = order,
            .is_result = name.starts_with('$')};
  }

  void count_values(std::string_view at, std::int64_t added) {
    values_ += added;
    if (values_ <= limits::kValues && model_.column_count() < limits::kColumns) return;
    check_limits(model_.column_count() + 1, values_, lines_.locate(offset_of(at)));
  }

  void read_value(std::string_view piece, Parameter& parameter) {
    if (piece.starts_with('<') && piece.ends_with('>')) {
      if (const auto column = find(piece.substr(1, piece.size() - 2))) {
        reuse(piece, model_.parameters[*column], parameter);
        return;
      }
    }
    count_values(piece, 1);
    ValueTraits& traits = parameter.traits.emplace_back();
    if (const std::size_t open = piece.rfind('('); open != kNowhere && piece.ends_with(')')) {
      const std::string_view inside = trimmed(piece.substr(open + 1, piece.size() - open - 2));
      if (std::abs(parse_number(inside).value_or(0)) >= 1) {
        traits.weight = count_in(inside).value_or(1);
        piece = trimmed(piece.substr(0, open));
      }
    }
    const std::vector<std::string_view> names = split(piece, syntax_.alias_separator);
    std::string_view first = trimmed(names.front());
    if (first.starts_with(syntax_.negative_prefix)) {
      traits.negative = true;
      model_.negative_prefix = syntax_.negative_prefix;
      first = trimmed(first.substr(syntax_.negative_prefix.size()));
    }
    parameter.values.emplace_back(first);
    for (const std::string_view alias : std::span(names).subspan(1)) {
      traits.aliases.emplace_back(trimmed(alias));
    }
  }

  // Reuse can double a model with each line, so the copies count against a limit in bytes too.
  void reuse(std::string_view at, const Parameter& earlier, Parameter& parameter) {
    constexpr std::size_t kMostCopiedBytes = std::size_t{1} << 28;
    count_values(at, std::ssize(earlier.values));
    for (Value value = 0; value < std::ssize(earlier.values); ++value) {
      copied_bytes_ += parameter.values.emplace_back(earlier.values[value]).size();
      for (const std::string& alias :
           parameter.traits.emplace_back(earlier.traits_of(value)).aliases) {
        copied_bytes_ += sizeof(std::string) + alias.size();
      }
      if (copied_bytes_ <= kMostCopiedBytes) continue;
      text_.fail(offset_of(at), "reused values may take at most 256 MiB", Error::Kind::kTooLarge);
    }
  }

  [[nodiscard]] std::optional<std::string_view> first_unknown(
      const std::vector<std::string_view>& names) const {
    for (const std::string_view name : names) {
      if (!find(trimmed(name))) return trimmed(name);
    }
    return std::nullopt;
  }

  void read_sub_model(std::string_view line) {
    const std::size_t close = line.find('}');
    const std::string_view list = trimmed(line.substr(1, close - 1));
    if (list.empty()) fail(line, "a sub-model needs at least one parameter");
    std::vector<std::string_view> names = split(list, ",");
    if (first_unknown(names)) names = split(list, syntax_.value_separator);
    if (const auto unknown = first_unknown(names)) {
      std::vector<std::string> known(model_.parameters.size());
      std::ranges::transform(model_.parameters, known.begin(), &Parameter::name);
      warn(*unknown, fmt::format("this sub-model is skipped: unknown parameter {}{}",
                                 excerpt(*unknown), suggestion(*unknown, known)));
      return;
    }

    SubModel group;
    std::set<Column> named;
    for (const std::string_view name : names) {
      const Column column = *find(trimmed(name));
      if (!named.insert(column).second) {
        warn(trimmed(name), fmt::format("this sub-model names {} twice", excerpt(trimmed(name))));
      } else if (!model_.parameters[column].is_result) {
        group.columns.push_back(column);
      }
    }
    if (const std::string_view rest = trimmed(line.substr(close + 1)); !rest.empty()) {
      if (rest.starts_with('@')) group.strength = count_in(rest.substr(1));
      if (!group.strength || *group.strength > std::ssize(group.columns)) {
        fail(rest, fmt::format("expected @ and an order from 1 to {}, found {}",
                               group.columns.size(), excerpt(rest)));
      }
    }
    if (!group.columns.empty()) model_.sub_models.push_back(std::move(group));
  }

  void read_constraints(std::string_view first_line) {
    if (model_.parameters.empty()) fail(first_line, "expected a parameter before any constraint");
    try {
      add_pict_statements(parse_pict_statements(text_, offset_of(first_line)), text_, syntax_,
                          model_, warnings_);
    } catch (const Error& error) {
      throw PictConstraintError(error);
    }
  }

  const Text& text_;
  LineIndex lines_;
  const PictSyntax& syntax_;
  std::vector<std::string>& warnings_;
  Model model_;
  std::unordered_map<std::string, Column> columns_;
  std::int64_t values_ = 0;
  std::size_t copied_bytes_ = 0;
};

}  // namespace

Model read_pict(const Text& text, const PictSyntax& syntax, std::vector<std::string>& warnings) {
  if (syntax.value_separator.empty() || syntax.alias_separator.empty() ||
      syntax.negative_prefix.empty()) {
    throw Error(Error::Kind::kBadInput, "a separator or prefix cannot be empty");
  }
  return PictReader(text, syntax, warnings).read();
}

std::string pict_key(std::string_view text, const PictSyntax& syntax) {
  return syntax.case_sensitive ? std::string(text) : uppercase(text);
}

}  // namespace formats

LoadedModel parse_pict(Source model, const PictSyntax& syntax) {
  LoadedModel loaded;
  loaded.model = formats::read_pict(formats::Text(std::move(model)), syntax, loaded.warnings);
  return loaded;
}

}  // namespace tway
