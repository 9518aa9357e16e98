// The small value types of the interface.
#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <ostream>

#include "tway/error.hpp"
#include "tway/factory/assignment.hpp"
#include "tway/factory/permutation.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace {

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : type.name();
}

}  // namespace

const void* AnyValue::checked(const std::type_info& wanted) const {
  if (*type_ == wanted) return object_;
  throw Error(Error::Kind::kBadInput, fmt::format("a value of type {} was asked for as {}",
                                                  type_name(*type_), type_name(wanted)));
}

const Assignment::Level* Assignment::find(int leaf) const {
  const auto level = std::ranges::lower_bound(levels_, leaf, {}, &Level::leaf);
  return level != levels_.end() && level->leaf == leaf ? &*level : nullptr;
}

const Assignment::Level* Assignment::find(std::string_view name) const {
  const auto level = std::ranges::find(levels_, name, &Level::name);
  return level != levels_.end() ? &*level : nullptr;
}

std::vector<std::size_t> Permutation::sources(std::size_t length) const {
  if (length < items_) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("an order of {} items cannot reorder a list of {}", items_, length));
  }
  std::vector<std::size_t> positions;
  for (std::size_t rest = length, number = number_; rest > 0; number /= rest--)
    positions.push_back(number % rest);
  std::vector<std::size_t> order;
  for (std::size_t item = length; item-- > 0;)
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(positions[item]), item);
  return order;
}

std::ostream& operator<<(std::ostream& out, const Permutation& permutation) {
  return out << show(permutation.sources(permutation.items_));
}

}  // namespace tway
