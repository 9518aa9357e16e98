#include "factory/names.hpp"

#include <fmt/format.h>

#include <map>

namespace tway::detail::factory {
namespace {

/// Empty if nothing on the way from the root has a name.
std::string path_name(const Wave& wave, int part) {
  if (part < 0) return {};
  const Part& here = wave[part];
  std::string path = path_name(wave, here.parent);
  const std::string& own = here.node->name;
  if (!own.empty()) return path.empty() ? own : path + '.' + own;
  if (path.empty()) return path;
  const Part& parent = wave[here.parent];
  const bool has_siblings = parent.kind == Part::Kind::kSynthesis && parent.children.size() > 1;
  return has_siblings ? fmt::format("{}[{}]", path, here.position) : path;
}

std::string number_name(const Wave& wave, int part) {
  const Part& here = wave[part];
  if (here.kind == Part::Kind::kLeaf) return fmt::format("#{}", here.leaves_before);
  const bool is_written = !here.node->children.empty();
  return fmt::format("{} at #{}", is_written ? "one_of" : "depths", here.leaves_before);
}

/// Past the maps and deferrals around it.
const Part& core_of(const Wave& wave, int part) {
  while (wave[part].children.size() == 1) part = wave[part].children.front();
  return wave[part];
}

bool has_variable(const Wave& wave, int part, const Choices& choices) {
  for (int inner = part; inner < wave[part].end; ++inner) {
    if (choices[inner] != kUnset && wave[inner].node->kind == Node::Kind::kVariable) return true;
  }
  return false;
}

std::string choice_text(const Wave& wave, Pick pick) {
  const Part& part = wave[pick.part];
  if (part.kind == Part::Kind::kLeaf) return part.node->show_level(pick.choice);
  const int taken = part.children[pick.choice];
  const Node& core = *core_of(wave, taken).node;
  if (!wave[taken].node->name.empty()) return wave[taken].node->name;
  if (core.kind == Node::Kind::kSingleton && core.levels->show(core.levels->values[0]) != "?")
    return core.show_level(0);
  return fmt::format("alternative {}", wave[taken].position);
}

}  // namespace

std::vector<Shown> show_picks(const Wave& wave, std::span<const Pick> picks) {
  std::vector<Shown> values;
  std::map<std::string, int> uses;
  for (const Pick pick : picks) {
    values.push_back({.name = path_name(wave, pick.part), .value = choice_text(wave, pick)});
  }
  // A name alone will do only if no other variable of the wave has it.
  for (int part = 0; part < wave[0].end; ++part) {
    const Node::Kind kind = wave[part].node->kind;
    if (kind == Node::Kind::kVariable || kind == Node::Kind::kOrders) ++uses[path_name(wave, part)];
  }
  for (std::size_t index = 0; index < picks.size(); ++index) {
    std::string& name = values[index].name;
    const std::string number = number_name(wave, picks[index].part);
    if (name.empty()) {
      name = number;
    } else if (wave[picks[index].part].kind == Part::Kind::kLeaf && uses[name] > 1) {
      name += ' ' + number;
    }
  }
  return values;
}

std::vector<Shown> show_case(const Wave& wave, const Choices& choices) {
  std::vector<Pick> picks;
  for (int part = 0; part < wave[0].end; ++part) {
    const Part& here = wave[part];
    if (choices[part] == kUnset) continue;
    const bool is_told = here.node->kind == Node::Kind::kVariable ||
                         (here.choice_count() > 1 &&
                          (here.kind == Part::Kind::kLeaf || !has_variable(wave, part, choices)));
    if (is_told) picks.push_back({.part = part, .choice = choices[part]});
  }
  return show_picks(wave, picks);
}

std::string on_one_line(std::span<const Shown> values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
  return text;
}

}  // namespace tway::detail::factory
