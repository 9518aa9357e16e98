// Counted work. A share of a budget charges the whole as well, and the whole polls.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "kernels/base.hpp"

namespace tway::construct {

using kernels::Cost;
using kernels::Random;

class Budget {
 public:
  explicit Budget(Cost limit, std::function<void()> poll = {})
      : limit_(limit), poll_(std::move(poll)) {}
  /// At most `limit` of what `whole` has left.
  Budget(Budget& whole, Cost limit) : limit_(std::min(limit, whole.left())), whole_(&whole) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  [[nodiscard]] Cost spent() const { return spent_; }
  [[nodiscard]] Cost left() const { return limit_ - std::min(limit_, spent_); }
  [[nodiscard]] bool fell_short() const { return fell_short_; }

  void spend(Cost cost) {
    spent_ += cost;
    if (whole_ != nullptr) {
      whole_->spend(cost);
    } else if (spent_ >= next_poll_) {
      next_poll_ = spent_ + kPollEvery;
      poll();
    }
  }

  void poll() const {
    if (whole_ != nullptr) whole_->poll();
    if (poll_) poll_();
  }

  /// Whether that much is left. A refusal is remembered, as a sign that more work could help,
  /// unless no run is ever likely to have that much.
  bool affords(Cost cost) {
    if (cost <= left()) return true;
    if (cost <= kMostEver) fall_short();
    return false;
  }

  void fall_short() {
    fell_short_ = true;
    if (whole_ != nullptr) whole_->fall_short();
  }

 private:
  static constexpr Cost kPollEvery = 5'000'000;
  static constexpr Cost kMostEver = 1'000'000'000'000;

  Cost limit_;
  Cost spent_ = 0;
  Cost next_poll_ = kPollEvery;
  bool fell_short_ = false;
  Budget* whole_ = nullptr;
  std::function<void()> poll_;
};

}  // namespace tway::construct
