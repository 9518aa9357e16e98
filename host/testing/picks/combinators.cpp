// What the templates for domains, collections and choices leave to the library.
#include <fmt/format.h>

#include <cmath>

#include "testing/picks/spread.hpp"
#include "tway/arbitrary/collections.hpp"
#include "tway/arbitrary/composition.hpp"
#include "tway/error.hpp"

namespace tway {
namespace {

constexpr std::size_t kMostItems = 1'000'000;
/// Taking a value back recurses as deeply as building it would.
constexpr std::size_t kLongestPath = 1'000;

/// Tells a value outside a domain from an error in the user's own code.
class Mismatch : public Error {
 public:
  explicit Mismatch(const std::string& message) : Error(Kind::kBadInput, message) {}
};

}  // namespace

void Unpicker::enter(std::string label) {
  if (path_.size() == kLongestPath)
    throw Error(Error::Kind::kTooLarge, "a value is nested too deeply for its domain");
  path_.push_back(std::move(label));
}

void Unpicker::refuse(const std::string& reason) const {
  std::string path;
  for (const std::string& label : path_) path += (path.empty() || label.empty() ? "" : ".") + label;
  throw Mismatch(path.empty() ? reason : path + ": " + reason);
}

bool Unpicker::succeeds(const std::function<void()>& attempt) {
  const std::size_t picks = picks_.size();
  const std::size_t depth = path_.size();
  try {
    attempt();
    return true;
  } catch (const Mismatch&) {
    picks_.resize(picks);
    path_.resize(depth);
    return false;
  }
}

namespace detail::picks {

double checked_weight(double weight) {
  if (!std::isfinite(weight) || weight < 0)
    refuse_definition("a weight must be finite, and not negative");
  return weight;
}

void note_value(std::vector<Shown>& values, std::size_t first_part, Shown value) {
  if (value.value == "?" && values.size() > first_part) return;
  values.resize(first_part);
  values.push_back(std::move(value));
}

Request request_for(Length length) {
  if (length.min > length.max) refuse_definition("the least length is above the greatest");
  if (length.max > kMostItems)
    throw Error(Error::Kind::kTooLarge, "a length can be at most 1,000,000");
  return {.max = length.max - length.min, .shape = Request::Shape::kLength};
}

Length within(Length length, double distinct_items) {
  request_for(length);
  if (static_cast<double>(length.min) > distinct_items)
    refuse_definition("the least length is above the number of distinct items");
  if (static_cast<double>(length.max) > distinct_items)
    length.max = static_cast<std::size_t>(distinct_items);
  return length;
}

double count_of_lists(double items, Length length) {
  double count = 0;
  for (std::size_t size = length.max + 1; size > length.min && std::isfinite(count); --size)
    count += std::pow(items, size - 1);
  return count;
}

void put_length(std::size_t size, Length length, Unpicker& out) {
  if (size < length.min || size > length.max)
    out.refuse(fmt::format("length {} is not in range [{}, {}]", size, length.min, length.max));
  out.put(size - length.min);
}

WeightedChoice::WeightedChoice(const std::vector<double>& weights) {
  std::vector<Band> bands;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    possible_.push_back(i);
    bands.push_back({.weight = weights[i]});
  }
  if (bands.empty()) refuse_definition("a choice needs an alternative of positive weight");
  spread_ = banded(bands);
}

std::size_t WeightedChoice::operator()(Picker& pick) const {
  return possible_[pick.pick({.max = possible_.size() - 1, .spread = spread_.get()})];
}

void WeightedChoice::put(std::size_t alternative, Unpicker& out) const {
  const auto found = std::find(possible_.begin(), possible_.end(), alternative);
  if (found == possible_.end()) out.refuse("its weight is 0");
  out.put(found - possible_.begin());
}

}  // namespace detail::picks
}  // namespace tway
