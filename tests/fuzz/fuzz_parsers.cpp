// libFuzzer's target for every parser: --parser=NAME picks one, and --list prints the names.
// A parser may refuse its input with `Error`. Anything else that it throws is a finding, and so is
// a model that can be written in some format but not read back.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string_view>

#include "formats/model_formats.hpp"
#include "tway/convert.hpp"
#include "tway/formats.hpp"
#include "tway/pict.hpp"

namespace tway {
namespace {

using formats::Text;

void check_writers(const Model& model) {
  constexpr std::size_t kMostValues = 200;
  std::size_t values = 0;
  for (const Parameter& parameter : model.parameters) values += parameter.values.size();
  if (values > kMostValues) return;
  for (const std::string_view name : model_format_names()) {
    WrittenModel written;
    try {
      written = write_model(model, model_format_named(name).value());
    } catch (const Error&) {
      continue;
    }
    try {
      validate(written.constraints ? parse_casa({written.text}, {*written.constraints})
                                   : parse_model({written.text}).model);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::kTooLarge) continue;
      std::cerr << "cannot read back " << name << ": " << error.what() << '\n' << written.text;
      std::abort();
    }
  }
}

template <Model (*Read)(const Text&)>
void read_alone(const Source& source) {
  check_writers(Read(Text(source)));
}

template <Model (*Read)(const Text&, std::vector<std::string>&)>
void read_with_warnings(const Source& source) {
  std::vector<std::string> warnings;
  check_writers(Read(Text(source), warnings));
}

// The constraints follow an '@'.
void read_casa_pair(const Source& source) {
  const std::size_t end = source.bytes.find('@');
  check_writers(parse_casa({source.bytes.substr(0, end)},
                           {end == std::string::npos ? "" : source.bytes.substr(end + 1)}));
}

const Model& model_for_arrays() {
  static const Model kModel = parse_pict({"A: x, y|z, ~w\nB: 1, 2\nC: true, false\n"}).model;
  return kModel;
}

struct Parser {
  std::string_view name;
  void (*parse)(const Source&);
};

constexpr auto kParsers = std::to_array<Parser>({
    {"acts", read_with_warnings<formats::read_acts>},
    {"acts-xml", read_with_warnings<formats::read_acts_xml>},
    {"ctwedge", read_alone<formats::read_ctwedge>},
    {"json", read_alone<formats::read_json_model>},
    {"pict", [](const Source& source) { check_writers(parse_pict(source).model); }},
    {"casa", read_casa_pair},
    {"dimacs", read_alone<formats::read_dimacs>},
    {"levels", read_alone<formats::read_levels>},
    {"any-model", [](const Source& source) { parse_model(source); }},
    {"array", [](const Source& source) { parse_array(model_for_arrays(), source); }},
    {"pict-seeds", [](const Source& source) { parse_pict_seeds(model_for_arrays(), source); }},
});

const Parser* chosen = nullptr;

}  // namespace
}  // namespace tway

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  bool lists = false;
  for (const std::string_view word : std::span(*words, *count)) {
    lists |= word == "--list";
    for (const tway::Parser& parser : tway::kParsers) {
      if (word == "--parser=" + std::string(parser.name)) tway::chosen = &parser;
    }
  }
  if (tway::chosen != nullptr) return 0;
  if (!lists) std::cerr << "give --parser=NAME with one of these:\n";
  for (const tway::Parser& parser : tway::kParsers) std::cout << parser.name << '\n';
  std::exit(lists ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    tway::chosen->parse({.bytes = {data, data + size}});
  } catch (const tway::Error&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
