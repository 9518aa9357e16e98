// DIMACS CNF, with the comments "c NUMBER name" that feature-model tools use to name variables.
#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <limits>
#include <unordered_map>
#include <utility>

#include "formats/model_formats.hpp"
#include "formats/scanner.hpp"

namespace tway {
namespace formats {
namespace {

class DimacsReader {
 public:
  explicit DimacsReader(const Text& text) : in_(text) {}

  bool take_header_start() {
    skip_comments();
    return in_.take("p") && in_.take("cnf");
  }

  Model read() {
    if (!take_header_start()) in_.fail_expecting("the header 'p cnf VARIABLES CLAUSES'");
    variables_ = in_.count("the number of variables", 1, limits::kColumns);
    const auto clauses = in_.count("the number of clauses", 0, std::numeric_limits<int>::max());

    Model model;
    for (std::int64_t clause = 1; clause <= clauses; ++clause) {
      if (at_end()) in_.fail_expecting(fmt::format("clause {} of {}", clause, clauses));
      model.constraints.push_back(read_clause());
    }
    if (!at_end()) {
      in_.fail_expecting(fmt::format("the end after the header's {} clauses", clauses));
    }
    for (std::int64_t variable = 1; variable <= variables_; ++variable) {
      model.parameters.push_back({.name = name_of(variable), .values = {"false", "true"}});
    }
    return model;
  }

 private:
  void skip_comments() {
    while (in_.peek() == 'c') note_name(trimmed(in_.take_line().substr(1)));
  }

  // SATLIB's files end with a '%' line.
  bool at_end() {
    skip_comments();
    return in_.at_end() || in_.peek() == '%';
  }

  // Kconfig exports put a '$' after the number of an auxiliary variable. The first name wins.
  void note_name(std::string_view comment) {
    std::int64_t variable = 0;
    const auto [end, error] =
        std::from_chars(comment.data(), comment.data() + comment.size(), variable);
    if (error != std::errc{}) return;
    std::string_view rest(end, comment.data() + comment.size());
    if (rest.starts_with('$')) rest.remove_prefix(1);
    if (!rest.empty() && is_space(rest.front())) names_.emplace(variable, trimmed(rest));
  }

  // No name is a bare number, so that a header line cannot be mistaken for a row.
  [[nodiscard]] std::string name_of(std::int64_t variable) const {
    const auto found = names_.find(variable);
    if (found == names_.end()) return fmt::format("x{}", variable);
    const std::string_view name = found->second;
    return consists_of(name, kDigits) ? fmt::format("x{}", name) : std::string(name);
  }

  // The last clause of a file may lack its 0.
  Constraint read_clause() {
    Location location = in_.location();
    std::vector<Condition> literals;
    while (!at_end()) {
      const auto literal = in_.number("a literal", -variables_, variables_);
      if (literal == 0) break;
      literals.push_back(is(static_cast<Column>(std::abs(literal) - 1), literal > 0 ? 1 : 0));
    }
    return {.condition = any_of(std::move(literals)), .location = std::move(location)};
  }

  Scanner in_;
  std::int64_t variables_ = 0;
  std::unordered_map<std::int64_t, std::string_view> names_;
};

}  // namespace

bool looks_like_dimacs(const Text& text) { return DimacsReader(text).take_header_start(); }

Model read_dimacs(const Text& cnf) { return DimacsReader(cnf).read(); }

}  // namespace formats

Model parse_dimacs(Source cnf) { return formats::read_dimacs(formats::Text(std::move(cnf))); }

}  // namespace tway
