// Building one value outside a run, and trying out definitions.
#include "testing/picks/case_stream.hpp"
#include "testing/picks/shrinker.hpp"

namespace tway::detail::picks {
namespace {

constexpr int kDefaultsTriedInOrder = 200;
constexpr std::uint64_t kDefaultShrinks = 2'000;
constexpr int kFilterSample = 50;

std::optional<Picks> first_in_order(const Builder& build) {
  Picker picker;
  Enumeration enumeration;
  for (int i = 0; i < kDefaultsTriedInOrder; ++i) {
    const Enumeration::Step step = enumeration.next(build, picker);
    if (step == Enumeration::Step::kBuilt) return picker.picks();
    if (step == Enumeration::Step::kEnd) refuse_definition("the arbitrary has no value at all");
  }
  return std::nullopt;
}

Picks random_picks(const Builder& build, std::uint64_t seed) {
  CaseStream cases(build, {.seed = seed});
  cases.build_next();  // with no case before it, this builds one or throws
  return cases.picks();
}

}  // namespace

Picks simplest_picks(const Builder& build) {
  if (std::optional<Picks> picks = first_in_order(build)) return *picks;
  return shrunk(build, [] { return true; }, random_picks(build, 1), kDefaultShrinks);
}

std::vector<Shown> build_exactly(const Builder& build, const Picks& picks) {
  ScriptSource script;
  script.load(picks);
  std::vector<Shown> named_values;
  Picker picker;
  picker.named_values = &named_values;
  if (!try_build(build, picker, script))
    refuse_definition("the picks do not fit: their value is filtered out");
  script.require_exact_fit();
  return named_values;
}

void build_at_random(const Builder& build, std::uint64_t seed) { random_picks(build, seed); }

void require_a_value(const Builder& build) {
  if (definitions_are_tried() && !first_in_order(build)) random_picks(build, 1);
}

void require_enough_accepted(const std::function<bool(Picker&)>& build_and_judge) {
  if (!definitions_are_tried()) return;
  bool accepts = false;
  CaseStream cases([&](Picker& picker) { accepts = build_and_judge(picker); }, {});
  int tried = 0;
  int accepted = 0;
  for (; tried < kFilterSample && accepted < 2 && cases.build_next(); ++tried)
    accepted += accepts ? 1 : 0;
  if (accepted < (tried < kFilterSample ? 1 : 2))
    refuse_definition("the filter accepts too few values; make the values that you want directly");
}

void require_round_trip(const std::function<Picks(Picker&)>& build_and_unpick) {
  if (!definitions_are_tried()) return;
  const Picks picks = simplest_picks(build_and_unpick);
  Picks returned;
  build_exactly([&](Picker& picker) { returned = build_and_unpick(picker); }, picks);
  if (returned != picks) refuse_definition("a domain must take its default back to its own picks");
}

}  // namespace tway::detail::picks
