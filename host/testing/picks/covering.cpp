#include "testing/picks/covering.hpp"

#include <algorithm>
#include <utility>

#include "tway/generate.hpp"

namespace tway::detail::picks {
namespace {

constexpr int kProbes = 12;
/// Later picks are left to chance. The default reps can afford the pairs of this many integers.
constexpr std::size_t kMostSlots = 200;
/// Keeps the engine's time in proportion to the number of cases.
constexpr double kTuplesForEachCase = 2'000;
constexpr double kMostTuples = 2e7;
/// Far more than it needs. Asking the system what is free takes longer than a small array does.
constexpr std::uint64_t kMemory = std::uint64_t{4} << 30;

}  // namespace

void Covering::start_case() {
  path_.assign(1, 0);
  met_.clear();
}

std::uint64_t Covering::next_address() { return ++path_.back(); }
void Covering::enter() { path_.push_back(kernels::scramble(next_address())); }
void Covering::leave() noexcept { path_.pop_back(); }

Covering::Slot* Covering::slot_at(std::uint64_t address) {
  const auto found = std::ranges::lower_bound(slots_, address, {}, &Slot::address);
  return found != slots_.end() && found->address == address ? &*found : nullptr;
}

std::uint64_t Covering::answer(const Request& request, bool must_end) {
  const std::uint64_t address = next_address();
  if (must_end) return 0;
  const int classes = class_count(request);
  if (!has_slots_) {
    met_.push_back({.address = address, .classes = classes});
  } else if (const Slot* slot = slot_at(address)) {
    // A range that depends on earlier picks may have fewer classes this time.
    const int index = (row_[slot - slots_.data()] + slot->shift) % slot->classes;
    return draw_in_class(request, index < classes ? index : index % classes, random_);
  }
  return random_.below(2) == 0 ? draw(request, random_)
                               : draw_in_class(request, random_.below(classes), random_);
}

void Covering::find_slots(const Builder& build, Picker& picker) {
  std::vector<Slot> common;  // in the order of the first case
  bool is_first = true;
  for (int probe = 0; probe < kProbes; ++probe) {
    if (!try_build(build, picker, *this)) continue;
    if (std::exchange(is_first, false)) common = met_;
    slots_ = met_;
    std::ranges::sort(slots_, {}, &Slot::address);
    std::erase_if(common, [&](const Slot& slot) { return slot_at(slot.address) == nullptr; });
    for (Slot& slot : common) slot.classes = std::max(slot.classes, slot_at(slot.address)->classes);
  }
  std::erase_if(common, [](const Slot& slot) { return slot.classes < 2; });
  common.resize(std::min(common.size(), kMostSlots));
  for (Slot& slot : common) slot.shift = random_.below(slot.classes);
  slots_ = std::move(common);
  std::ranges::sort(slots_, {}, &Slot::address);
  has_slots_ = true;
}

bool Covering::can_afford(int strength) const {
  if (strength > max_strength_ || strength > std::ssize(slots_)) return false;
  std::vector<double> tuples(strength + 1);  // of each size
  std::vector<double> least_rows(strength + 1);
  tuples[0] = least_rows[0] = 1;
  for (const Slot& slot : slots_) {
    for (int size = strength; size > 0; --size) {
      tuples[size] += tuples[size - 1] * slot.classes;
      least_rows[size] = std::max(least_rows[size], least_rows[size - 1] * slot.classes);
    }
  }
  const auto budget = static_cast<double>(rows_.size() + cases_left_);
  return least_rows.back() <= budget &&
         tuples.back() <= std::min(budget * kTuplesForEachCase, kMostTuples);
}

bool Covering::raise_strength() {
  const int strength = strength_ == 0 && can_afford(2) ? 2 : strength_ + 1;
  if (!can_afford(strength)) return false;
  std::vector<Value> sizes;
  for (const Slot& slot : slots_) sizes.push_back(slot.classes);
  Model model = model_of_sizes(sizes);
  model.strength = strength;
  model.required = rows_;
  rows_ = generate(model, {.effort = 0,
                           .seed = random_.next(),
                           .threads = 1,
                           .device = Device::kCpu,
                           .memory = kMemory})
              .rows;
  previous_strength_ = std::exchange(strength_, strength);
  return true;
}

bool Covering::next_row(const Builder& build, Picker& picker) {
  if (max_strength_ == 0 || cases_left_ == 0) return false;
  if (!has_slots_) find_slots(build, picker);
  while (next_row_ == rows_.size()) {
    if (raise_strength()) continue;
    cases_left_ = 0;
    return false;
  }
  row_ = rows_[next_row_++];
  --cases_left_;
  return true;
}

}  // namespace tway::detail::picks
