// Containers and strings. Each takes a pick for its length, and then the picks of its items.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tway/arbitrary/domain.hpp"

namespace tway {

/// Both ends are included. The most that `max` can be is 1,000,000.
struct Length {
  std::size_t min = 0;
  std::size_t max = 1'000;
};

constexpr Length exactly(std::size_t length) { return {.min = length, .max = length}; }

namespace detail::picks {

/// Throws `Error` for a length that makes no sense.
Request request_for(Length length);
/// The length cut down to what there are distinct items for. Throws `Error` if that is too few.
Length within(Length length, double distinct_items);
double count_of_lists(double items, Length length);
void put_length(std::size_t size, Length length, Unpicker& out);

template <class List, class Item>
void unpick_list(const List& list, const Item& item, Length length, Unpicker& out) {
  put_length(std::size(list), length, out);
  std::size_t index = 0;
  for (const auto& value : list) out.part(item, value, std::to_string(index++));
}

/// Enough that a new item is all but sure to turn up, if there is one and all are as likely.
constexpr std::size_t tries_after(std::size_t taken) { return 100 + 20 * taken; }

}  // namespace detail::picks

/// Any container that has `insert(end, item)`, such as `containers<std::deque<int>>(integers())`.
template <class Container, Generator G>
auto containers(const G& item, Length length = {}) {
  const auto& items = tway::arbitrary(item);
  const auto build = [items, length, request = detail::picks::request_for(length)](Picker& pick) {
    Container container;
    const std::size_t size = length.min + pick.pick(request);
    if constexpr (requires { container.reserve(size); }) container.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
      if constexpr (requires { container.push_back(pick(items)); }) {
        container.push_back(pick(items));
      } else {
        container.insert(container.end(), pick(items));
      }
    }
    return container;
  };
  return detail::picks::domain_if_all<G>(
      Arbitrary<Container>(build, detail::picks::count_of_lists(items.max_size(), length)),
      [item, length](const auto& container, Unpicker& out) {
        detail::picks::unpick_list(container, item, length, out);
      });
}

template <Generator G>
auto vectors(const G& item, Length length = {}) {
  return tway::containers<std::vector<typename G::value_type>>(item, length);
}

/// Well-formed UTF-8. The length counts code points.
Domain<std::string> strings(Length length = {});

/// `strings(letters())`, or `strings(utf16_units())` for text with lone surrogates.
template <Generator G>
auto strings(const G& character, Length length = {}) {
  return tway::containers<std::basic_string<typename G::value_type>>(character, length);
}

/// Vectors whose rows differ in each of the keys, which are members or functions of a row. Throws
/// `Error` at once if there are fewer such rows than `length.min`.
template <Generator G, class... Keys>
auto tables(const G& row, Length length, Keys... keys) {
  using T = typename G::value_type;
  const auto& rows = tway::arbitrary(row);
  length = detail::picks::within(length, rows.max_size());
  const auto differs = [keys...](const T& a, auto begin, auto end) {
    return std::none_of(begin, end, [&](const T& b) {
      return ((std::invoke(keys, a) == std::invoke(keys, b)) || ...);
    });
  };
  const auto build = [=, request = detail::picks::request_for(length)](Picker& pick) {
    std::vector<T> table;
    const auto is_new = [&](const T& next) { return differs(next, table.begin(), table.end()); };
    const std::size_t length_pick = pick.picks().size();
    for (const std::size_t size = length.min + pick.pick(request); table.size() < size;) {
      auto next = pick.first_accepted(rows, is_new, detail::picks::tries_after(table.size()));
      if (!next) break;
      table.push_back(std::move(*next));
    }
    if (table.size() < length.min) pick.give_up();
    pick.amend(length_pick, table.size() - length.min);
    return table;
  };
  detail::picks::require_a_value(build);
  return detail::picks::domain_if_all<G>(
      Arbitrary<std::vector<T>>(build, detail::picks::count_of_lists(rows.max_size(), length)),
      [row, length, differs](const auto& table, Unpicker& out) {
        detail::picks::unpick_list(table, row, length, out);
        for (auto at = table.begin(); at != table.end(); ++at) {
          if (!differs(*at, table.begin(), at))
            out.refuse("item " + std::to_string(at - table.begin()) + " is a duplicate");
        }
      });
}

template <Generator G>
auto unique_vectors(const G& item, Length length = {}) {
  return tway::tables(item, length, std::identity());
}

template <Generator G>
auto sets(const G& item, Length length = {}) {
  using T = typename G::value_type;
  const auto lists = tway::unique_vectors(item, length);
  return detail::picks::domain_if_all<G>(
      lists.map([](std::vector<T> list) {
        return std::set<T>(std::move_iterator(list.begin()), std::move_iterator(list.end()));
      }),
      [lists](const auto& set, Unpicker& out) { out.part(lists, {set.begin(), set.end()}); });
}

template <Generator K, Generator V>
auto maps(const K& key, const V& value, Length length = {}) {
  using Map = std::map<typename K::value_type, typename V::value_type>;
  const auto keys = tway::unique_vectors(key, length);
  const auto build = [keys, items = tway::arbitrary(value)](Picker& pick) {
    Map map;
    for (auto&& next : pick(keys)) map.emplace(std::move(next), pick(items));
    return map;
  };
  return detail::picks::domain_if_all<K, V>(
      Arbitrary<Map>(build), [keys, value](const auto& map, Unpicker& out) {
        std::vector<typename K::value_type> list;
        for (const auto& entry : map) list.push_back(entry.first);
        out.part(keys, list);
        for (const auto& entry : map) out.part(value, entry.second, tway::show(entry.first));
      });
}

/// Draws without replacement, inside `from`. Make a new jar for each case.
template <class T>
class Jar {
 public:
  explicit Jar(Arbitrary<T> source) : source_(std::move(source)) {}

  /// Whether it is known that nothing is left. Taking from an empty jar rejects the case.
  [[nodiscard]] bool empty() const {
    return static_cast<double>(taken_.size()) >= source_.max_size();
  }

  T take(Picker& pick) {
    const auto is_new = [&](const T& next) {
      return std::find(taken_.begin(), taken_.end(), next) == taken_.end();
    };
    auto next = pick.first_accepted(source_, is_new, detail::picks::tries_after(taken_.size()));
    if (!next) Picker::reject();
    return taken_.emplace_back(std::move(*next));
  }

 private:
  Arbitrary<T> source_;
  std::vector<T> taken_;
};

template <Generator G>
Jar(G) -> Jar<typename G::value_type>;

}  // namespace tway
