#include "testing/picks/spread.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tway::detail::picks {
namespace {

using Shape = Request::Shape;

/// More choices than this share classes.
constexpr std::uint64_t kMaxChoiceClasses = 32;
/// In a range of up to this many numbers or lengths, each is a class.
constexpr std::uint64_t kFewNumbers = 8;
/// Past this, even draws would almost never give a small number.
constexpr std::uint64_t kWideRange = 1 << 16;
/// From this length on, the shortest and the longest need help to turn up once in a hundred draws.
constexpr std::uint64_t kLongList = 100;

class Bands : public Spread {
 public:
  explicit Bands(const std::vector<Band>& bands) {
    for (const Band& band : bands) {
      starts_.push_back(starts_.back() + band.size);
      weight_up_to_.push_back(band.weight + (weight_up_to_.empty() ? 0 : weight_up_to_.back()));
      is_even_ = is_even_ && band.weight * bands[0].size == bands[0].weight * band.size;
    }
  }

  std::uint64_t draw(Random& random) const override {
    if (is_even_) return up_to(starts_.back() - 1, random);
    const double point = fraction(random) * weight_up_to_.back();
    const auto band = std::upper_bound(weight_up_to_.begin(), weight_up_to_.end() - 1, point);
    return draw_in_class(static_cast<int>(band - weight_up_to_.begin()), random);
  }

  [[nodiscard]] int class_count() const override { return static_cast<int>(weight_up_to_.size()); }

  std::uint64_t draw_in_class(int index, Random& random) const override {
    return starts_[index] + up_to(starts_[index + 1] - starts_[index] - 1, random);
  }

 private:
  std::vector<std::uint64_t> starts_{0};
  std::vector<double> weight_up_to_;
  bool is_even_ = true;  ///< all picks are as likely, which spares the search
};

/// Each number of binary digits is as likely as any other.
std::uint64_t of_any_magnitude(std::uint64_t max, Random& random) {
  return up_to(max >> random.below(std::bit_width(max)), random);
}

/// The picks that are classes by themselves. One more class has all the others.
struct Boundaries {
  std::array<std::uint64_t, 5> picks;
  int count;
};

Boundaries boundaries_of(const Request& request) {
  const std::uint64_t max = request.max;
  if (request.shape == Shape::kLength) return {.picks = {0, 1, 2, max}, .count = 4};
  if (request.other_end == 0) return {.picks = {0, 1, max - 1, max}, .count = 4};
  // Zero, minus one, one and both ends.
  return {.picks = {0, 1, 2, max, request.other_end}, .count = request.other_end > 2 ? 5 : 4};
}

bool has_a_class_for_each(const Request& request) {
  return request.max < (request.shape == Shape::kChoice ? kMaxChoiceClasses : kFewNumbers);
}

}  // namespace

std::shared_ptr<const Spread> banded(const std::vector<Band>& bands) {
  return std::make_shared<Bands>(bands);
}

std::uint64_t draw(const Request& request, Random& random) {
  if (request.spread != nullptr) return request.spread->draw(random);
  if (request.shape == Shape::kNumber && request.max >= kWideRange && random.below(2) == 0)
    return of_any_magnitude(request.max, random);
  if (request.shape == Shape::kLength && request.max >= kLongList) {
    const int percent = random.below(100);
    if (percent < 2) return percent == 0 ? request.max : 0;
    return of_any_magnitude(request.max - 1, random);
  }
  return up_to(request.max, random);
}

int class_count(const Request& request) {
  if (request.spread != nullptr) return request.spread->class_count();
  if (has_a_class_for_each(request)) return static_cast<int>(request.max) + 1;
  return request.shape == Shape::kChoice ? kMaxChoiceClasses : boundaries_of(request).count + 1;
}

std::uint64_t draw_in_class(const Request& request, int index, Random& random) {
  if (request.spread != nullptr) return request.spread->draw_in_class(index, random);
  if (has_a_class_for_each(request)) return index;
  if (request.shape == Shape::kChoice)
    return index + kMaxChoiceClasses * up_to((request.max - index) / kMaxChoiceClasses, random);
  const auto [picks, count] = boundaries_of(request);
  if (index < count) return picks[index];
  for (;;) {
    const std::uint64_t pick = draw(request, random);
    if (std::count(picks.begin(), picks.begin() + count, pick) == 0) return pick;
  }
}

}  // namespace tway::detail::picks
