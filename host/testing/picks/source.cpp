#include "testing/picks/source.hpp"

#include <algorithm>
#include <string>

#include "tway/error.hpp"

namespace tway::detail::picks {
namespace {

/// A recursive definition calls itself from a builder, which has no other way to tell it so.
thread_local int untried_scopes = 0;

}  // namespace

Untried::Untried() { ++untried_scopes; }
Untried::~Untried() { --untried_scopes; }
bool definitions_are_tried() { return untried_scopes == 0; }

void ScriptSource::start_case() {
  limits_.clear();
  spans_.clear();
  open_span_ = -1;
}

std::uint64_t ScriptSource::answer(const Request& request, bool /*must_end*/) {
  const std::size_t position = limits_.size();
  limits_.push_back(request.max);
  return position < script_.size() ? std::min(script_[position], request.max) : 0;
}

void ScriptSource::enter() {
  spans_.push_back({.begin = limits_.size(), .parent = open_span_});
  open_span_ = static_cast<int>(spans_.size()) - 1;
}

void ScriptSource::leave() noexcept {
  spans_[open_span_].end = limits_.size();
  open_span_ = spans_[open_span_].parent;
}

void ScriptSource::require_exact_fit() const {
  const auto refuse = [](const std::string& reason) {
    throw Error(Error::Kind::kBadInput, "the picks do not fit: " + reason);
  };
  for (std::size_t i = 0; i < std::min(script_.size(), limits_.size()); ++i) {
    if (script_[i] > limits_[i]) refuse("pick " + std::to_string(i) + " is out of range");
  }
  if (script_.size() != limits_.size())
    refuse(script_.size() < limits_.size() ? "there are too few" : "there are too many");
}

bool try_build(const Builder& build, Picker& picker, Source& source) {
  const Untried untried;
  picker.start_case(source);
  try {
    build(picker);
    return true;
  } catch (const Rejection&) {
    return false;
  }
}

void build_by_chance(const Builder& build, Picker& picker, RandomSource& source) {
  for (std::size_t rejections = 1; !try_build(build, picker, source); ++rejections) {
    if (rejections == kMaxRefusals) refuse_definition("1,000 cases in a row were rejected");
  }
}

}  // namespace tway::detail::picks
