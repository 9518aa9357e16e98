// Seeded models against brute force: through the readers, the writers and the compiled constraints.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <ranges>

#include "constraints/constraints.hpp"
#include "constraints/diagram.hpp"
#include "constraints/solver.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"
#include "tway/convert.hpp"
#include "tway/explain.hpp"
#include "tway/formats.hpp"
#include "tway/generate.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

/// A piece of a constraint and its meaning, which owes nothing to the library.
struct Piece {
  std::string text;
  int precedence = 9;
  std::function<int(Row)> value;
};

// The parameters are a, b (integers), c, d (text) and e (Boolean).
constexpr std::array kA = {-3, 0, 2, 7};
constexpr std::array kB = {1, 2, 3};
constexpr std::array<std::string_view, 3> kC = {"red", "green", "blue"};
constexpr std::array<std::string_view, 2> kD = {"blue", "grey"};

class RandomText {
 public:
  explicit RandomText(std::uint64_t seed) : random_(seed) {}

  Piece condition(int depth) {
    if (depth == 0) return comparison();
    const Piece left = condition(random_.below(depth));
    const Piece right = condition(depth - 1);
    switch (random_.below(5)) {
      case 0:
        return {"!" + within(right, 8), 8, [=](Row row) { return right.value(row) == 0; }};
      case 1:
        return join(left, "=>", 1, right, std::less_equal<>());
      case 2:
        return join(left, "<=>", 1, right, std::equal_to<>());
      case 3:
        return join(left, "||", 2, right, std::logical_or<>());
      default:
        return join(left, "&&", 3, right, std::logical_and<>());
    }
  }

 private:
  static std::string within(const Piece& piece, int precedence) {
    return piece.precedence < precedence ? "(" + piece.text + ")" : piece.text;
  }

  Piece join(const Piece& left, const char* sign, int precedence, const Piece& right,
             const std::function<int(int, int)>& operation) {
    const char* gap = random_.one_in(3) ? "" : " ";
    return {within(left, precedence) + gap + sign + gap + within(right, precedence + 1), precedence,
            [=](Row row) { return operation(left.value(row), right.value(row)); }};
  }

  Piece number(int depth) {
    const Piece never_zero{"b", 9, [](Row row) { return kB.at(row[1]); }};
    if (depth == 0 || random_.one_in(3)) {
      const int literal = random_.between(-4, 7);
      if (random_.one_in(3)) return {std::to_string(literal), 9, [=](Row) { return literal; }};
      return random_.one_in(2) ? never_zero : Piece{"a", 9, [](Row row) { return kA.at(row[0]); }};
    }
    const Piece left = number(depth - 1);
    switch (random_.below(5)) {
      case 0:
        return join(left, "+", 6, number(depth - 1), std::plus<>());
      case 1:
        return join(left, "-", 6, number(depth - 1), std::minus<>());
      case 2:
        return join(left, "*", 7, number(depth - 1), std::multiplies<>());
      case 3:
        return join(left, "/", 7, never_zero, std::divides<>());
      default:
        return join(left, "%", 7, never_zero, std::modulus<>());
    }
  }

  Piece comparison() {
    const int value = random_.below(kC.size());
    const Piece left = number(2);
    switch (random_.below(7)) {
      case 0:
        return {"e", 9, [](Row row) { return row[4] == 0; }};
      case 1:
        return {fmt::format("c != \"{}\"", kC.at(value)), 4,
                [=](Row row) { return row[2] != value; }};
      case 2:
        return {"c = d", 4, [](Row row) { return kC.at(row[2]) == kD.at(row[3]); }};
      case 3:
        return {"c < d", 5, [](Row row) { return kC.at(row[2]) < kD.at(row[3]); }};
      case 4:
        return join(left, "==", 4, number(1), std::equal_to<>());
      case 5:
        return join(left, "<", 5, number(1), std::less<>());
      default:
        return join(left, ">=", 5, number(1), std::greater_equal<>());
    }
  }

  Random random_;
};

std::vector<std::string> files_with(const std::string& rule) {
  std::string entities;
  for (const char c : rule) {
    entities += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  std::string single_quoted = rule;
  std::ranges::replace(single_quoted, '"', '\'');
  const auto xml = [](const char* name, int type, const auto& values) {
    std::string text = fmt::format("<Parameter name='{}' type='{}'><values>", name, type);
    for (const auto& value : values) text += fmt::format("<value>{}</value>", value);
    return text + "</values></Parameter>";
  };
  return {
      "[Parameter]\na (int) : -3, 0, 2, 7\nb(int):1,2,3\nc (enum) : red, green, blue\n"
      "d (enum) : blue, grey\ne (boolean) : true, false\n[Constraint]\n" +
          rule,
      "Model M Parameters: a: {-3 0 2 7} b: [1..3]; c: {red, green, 'blue'} d: {blue, grey}\n"
      "e: Boolean Constraints: #" +
          rule + "#",
      R"({"version": 1, "parameters": [{"name": "a", "values": [-3, 0, 2, 7]},
              {"name": "b", "range": {"from": 1, "to": 3}},
              {"name": "c", "values": ["red", "green", "blue"]},
              {"name": "d", "values": ["blue", "grey"]}, {"name": "e", "values": [true, false]}],
              "constraints": [")" +
          single_quoted + "\"]}",
      "<System><Parameters>" + xml("a", 0, kA) + xml("b", 0, kB) + xml("c", 1, kC) +
          xml("d", 1, kD) + xml("e", 2, std::array{true, false}) +
          "</Parameters><Constraints><Constraint text='" + entities + "'/></Constraints></System>"};
}

void check_array_of(const Model& model) {
  const Array rows = generate(model, {.effort = 0, .threads = 1}).rows;
  for (const Row row : rows) REQUIRE_FALSE(broken_constraint(model, row));
  REQUIRE(covered_tuples(model, rows) == goal_tuples(model));
  REQUIRE(verify(model, rows, {.threads = 1}).ok());
}

Model read_back(const WrittenModel& written) {
  return written.constraints ? parse_casa({written.text}, {*written.constraints})
                             : parse_model({written.text}).model;
}

bool can_extend(const Array& valid, Row partial) {
  return std::ranges::any_of(valid, [&](Row row) { return extends(row, partial); });
}

TEST_CASE("each reader gives a constraint its meaning, through to the array") {
  const Array all = valid_rows(model_of_sizes({4, 3, 3, 2, 2}));
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Piece rule = RandomText(seed).condition(3);
    CAPTURE(seed, rule.text);
    Array expected;
    for (const Row row : all) {
      if (rule.value(row) != 0) expected.push_back(row);
    }
    const std::vector<std::string> files = files_with(rule.text);
    for (const std::string& file : files)
      REQUIRE(valid_rows(parse_model({file}).model) == expected);
    const Model model = parse_model({files[seed % files.size()]}).model;
    if (!expected.empty()) check_array_of(model);
    for (const auto* name : {"json", "acts", "acts-xml", "ctwedge", "pict", "casa"}) {
      const WrittenModel written = write_model(model, model_format_named(name).value());
      CAPTURE(written.text);
      REQUIRE(valid_rows(read_back(written)) == expected);
    }
  }
}

TEST_CASE("a converted model has the same rows and tuples, or is refused") {
  std::array<int, 7> converted{};
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    Model model = random_model(seed);
    model.predicates.clear();
    if (seed % 2 == 0 && model.hidden.empty()) {
      model = {.parameters = model.parameters, .constraints = model.constraints};
    }
    INFO("seed " << seed << '\n' << to_text(model));
    const Array valid = valid_rows(model);
    for (const std::string_view name : model_format_names()) {
      const ModelFormat format = model_format_named(name).value();
      WrittenModel written;
      try {
        written = write_model(model, format);
      } catch (const Error&) {
        REQUIRE(format != ModelFormat::kJson);
        continue;
      }
      CAPTURE(written.text);
      Model again = read_back(written);
      if (!written.warnings.empty()) again.strength = model.strength;
      REQUIRE(valid_rows(again) == valid);
      REQUIRE(again.required == model.required);
      if (valid.size() < 100) REQUIRE(goal_tuples(again) == goal_tuples(model));
      ++converted.at(static_cast<std::size_t>(format));
    }
  }
  CHECK(std::ranges::min(converted) >= 5);
}

TEST_CASE("the solver and the diagram know which partial rows can be completed") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Model model = random_model(seed);
    INFO("seed " << seed << '\n' << to_text(model));
    const Array valid = valid_rows(model);
    const Layout layout(model);
    const RuleList list(model);
    Solver solver(layout, {});
    std::vector<const Rule*> rules;
    for (const Rule& rule : list.all()) solver.add(*rules.emplace_back(&rule));
    std::vector<int> columns;
    while (std::ssize(columns) < layout.columns()) columns.push_back(std::ssize(columns));
    Diagram diagram = Diagram::build(layout, columns, rules, 1 << 22).value();
    Random random(seed);
    kernels::Random choices(seed);
    for (int trial = 0; trial < 12; ++trial) {
      std::vector<Value> values;
      values.reserve(model.parameters.size());
      for (const Parameter& parameter : model.parameters) {
        values.push_back(random.below(12) < trial ? random.below(std::ssize(parameter.values))
                                                  : kUnset);
      }
      const bool possible = can_extend(valid, values);
      const auto answer = possible ? Diagram::Answer::kYes : Diagram::Answer::kNo;
      std::vector<Literal> row = layout.to_literals(values), solved = row;
      REQUIRE(solver.solve(solved.data(), nullptr) == possible);
      REQUIRE(diagram.admits(row.data()) == answer);
      REQUIRE(diagram.complete(row.data(), nullptr, choices) == answer);
      std::vector<Value> whole = values;
      layout.to_values(row.data(), whole);
      REQUIRE(extends(whole, values));
      REQUIRE(can_extend(valid, whole) == possible);
    }
  }
}

TEST_CASE("open groups answer alike before and after they get their diagrams") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Model model = random_model(seed);
    INFO("seed " << seed << '\n' << to_text(model));
    const Array valid = valid_rows(model);
    if (valid.empty()) continue;
    const Layout layout(model);
    Constraints constraints(model, layout, {}, 0);
    Random random(seed);
    kernels::Random choices(seed);
    for (int trial = 0; trial < 400; ++trial) {
      const Row whole = valid[random.below(std::ssize(valid))];
      std::vector<Value> values(whole.begin(), whole.end());
      for (Value& value : values) value = random.one_in(2) ? kUnset : value;
      const Column column = random.below(std::ssize(values));
      values[column] = kUnset;
      std::vector<Literal> row = layout.to_literals(values);
      values[column] = random.below(model.value_count(column));
      const Literal added = layout.literal_of({.column = column, .value = values[column]});
      const bool possible = can_extend(valid, values);
      REQUIRE(constraints.admits(row.data(), {&added, 1}) == possible);
      if (!possible) continue;
      row[column] = added;
      REQUIRE(constraints.complete(row.data(), nullptr, choices));
      std::vector<Value> filled = values;
      layout.to_values(row.data(), filled);
      REQUIRE(extends(filled, values));
      REQUIRE_FALSE(broken_constraint(model, filled));
    }
  }
}

TEST_CASE("redundant constraints can all go, and no other can") {
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    Model model = random_model(seed);
    INFO("seed " << seed << '\n' << to_text(model));
    const Array valid = valid_rows(model);
    const auto redundant = redundant_constraints(model).value();
    for (const RedundantConstraint& each : std::views::reverse(redundant)) {
      model.constraints.erase(model.constraints.begin() + static_cast<std::ptrdiff_t>(each.index));
    }
    REQUIRE(valid_rows(model) == valid);
    for (Constraint& constraint : model.constraints) {
      Condition kept = std::exchange(constraint.condition, all_of({}));
      REQUIRE(valid_rows(model).size() > valid.size());
      constraint.condition = std::move(kept);
    }
  }
}

}  // namespace
}  // namespace tway::testing
