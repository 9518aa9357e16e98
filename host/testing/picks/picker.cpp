#include "tway/arbitrary/picker.hpp"

#include "testing/picks/source.hpp"
#include "tway/error.hpp"

namespace tway {
namespace {

constexpr std::size_t kMostPicks = std::size_t{1} << 23;
/// A filter may refuse the value of all zeros, so past the limits a retry gets this many picks.
constexpr std::size_t kGrace = 16;

[[noreturn]] void refuse_endless_value() {
  throw Error(Error::Kind::kTooLarge,
              "a value does not end, or is too large; in a recursion, put the base case first");
}

}  // namespace

void Picker::enter() {
  if (depth_ >= 2 * kDeep) refuse_endless_value();
  if (tracks_parts_) source_->enter();
}

void Picker::leave() noexcept { source_->leave(); }

void Picker::start_case(detail::picks::Source& source) {
  source_ = &source;
  tracks_parts_ = source.tracks_parts();
  source.start_case();
  picks_.clear();
  grace_until_ = 0;
}

bool Picker::is_past_limits() const { return picks_.size() >= max_picks_ || depth_ > kDeep; }

std::uint64_t Picker::pick(const detail::picks::Request& request) {
  if (picks_.size() >= kMostPicks) refuse_endless_value();
  const bool must_end = is_past_limits() && picks_.size() >= grace_until_;
  return picks_.emplace_back(source_->answer(request, must_end));
}

std::size_t Picker::below(std::size_t count) {
  if (count == 0) detail::picks::refuse_definition("there is nothing to choose from");
  return pick({.max = count - 1});
}

void Picker::reject() { throw detail::picks::Rejection{}; }

void Picker::take_back(std::size_t start) {
  if (!source_->has_others()) reject();
  picks_.resize(start);
  if (start / 2 < max_picks_) grace_until_ = start + kGrace;
}

void Picker::give_up() const {
  if (is_past_limits()) reject();
  detail::picks::refuse_definition("too many values in a row were filtered out, or duplicates");
}

void detail::picks::refuse_definition(const char* reason) {
  throw Error(Error::Kind::kBadInput, reason);
}

}  // namespace tway
