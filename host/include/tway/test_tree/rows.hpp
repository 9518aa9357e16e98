// The rows of a parameterised test or a check matrix: values, each with named columns of text. The
// source range is read once, when the rows are made.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tway/testing/report.hpp"
#include "tway/testing/show.hpp"

namespace tway {

class Array;
struct Model;

/// A longer range is refused, as it may be endless.
inline constexpr std::size_t kTestRowLimit = 1'000'000;

/// `Item` is const if every run gets the same object, and not if each gets one of its own.
template <class Item>
struct TestRows {
  using value_type = Item;
  std::vector<std::vector<Shown>> cells{};
  std::function<std::shared_ptr<Item>(std::size_t row)> item{};
};

namespace detail::trees {

/// Throws `Error` if one more row would pass the limit.
void check_room(std::size_t rows);
/// Throws `Error` unless there are as many of each.
std::vector<Shown> name_cells(const std::vector<std::string>& names,
                              std::vector<std::string> values);

template <class T>
concept Iterable = requires(T& range) { std::begin(range) != std::end(range); };

/// A case of a factory tree.
template <class T>
concept IsCase = requires(const T& one) {
  { one.parameters() } -> std::same_as<std::vector<Shown>>;
  one.value();
};

template <class T>
std::vector<Shown> own_cells(const T& item) {
  if constexpr (IsCase<T>) {
    return item.parameters();
  } else if constexpr (requires { item.columns(); }) {
    return item.columns();
  } else {
    return {{"", tway::show(item)}};
  }
}

template <class T>
std::vector<Shown> named_cells(const std::vector<std::string>& names, const T& item) {
  if constexpr (requires { std::tuple_size<T>::value; }) {
    const auto name = [&](const auto&... parts) {
      return name_cells(names, {tway::show(parts)...});
    };
    if (names.size() != 1) return std::apply(name, item);
  }
  return name_cells(names, {tway::show(item)});
}

template <class Range, class Columns>
auto collect(Range&& range, const Columns& columns) {
  using Item = std::iter_value_t<decltype(std::begin(range))>;
  std::vector<std::shared_ptr<const Item>> items;
  std::vector<std::vector<Shown>> cells;
  for (auto&& item : range) {
    check_room(items.size());
    if constexpr (std::is_copy_constructible_v<Item>) {
      items.push_back(std::make_shared<Item>(std::forward<decltype(item)>(item)));
    } else {
      static_assert(
          !std::is_lvalue_reference_v<Range> || !std::is_reference_v<decltype(*std::begin(range))>,
          "the items cannot be copied, so move their container in");
      items.push_back(
          std::make_shared<Item>(std::move(item)));  // NOLINT(bugprone-move-forwarding-reference)
    }
    cells.push_back(columns(*items.back()));
  }
  if constexpr (IsCase<Item>) {
    using Built = decltype(items[0]->value());
    return TestRows<Built>{std::move(cells), [items = std::move(items)](std::size_t row) {
                             return std::make_shared<Built>(items[row]->value());
                           }};
  } else {
    return TestRows<const Item>{std::move(cells),
                                [items = std::move(items)](std::size_t row) { return items[row]; }};
  }
}

/// One name, or several in braces.
struct Names {
  Names(const char* name) : list{name} {}
  Names(std::string name) : list{std::move(name)} {}
  Names(std::initializer_list<std::string> names) : list(names) {}
  std::vector<std::string> list;
};

}  // namespace detail::trees

template <class Item>
TestRows<Item> test_rows(TestRows<Item> rows) {
  return rows;
}

/// The columns are an item's `columns()`, which returns `std::vector<Shown>`, or else one with no
/// name. The `cases` of a factory have a column for each parameter, and are built for each run.
template <detail::trees::Iterable Range>
auto test_rows(Range&& range) {
  const auto own = [](const auto& item) { return detail::trees::own_cells(item); };
  if constexpr (requires {
                  { range.list().front() } -> detail::trees::IsCase;
                }) {
    return detail::trees::collect(range.list(), own);
  } else {
    return detail::trees::collect(std::forward<Range>(range), own);
  }
}

/// One name for the whole of an item, or one for each member of a tuple.
template <detail::trees::Iterable Range>
auto test_rows(const detail::trees::Names& names, Range&& range) {
  return detail::trees::collect(std::forward<Range>(range), [&](const auto& item) {
    return detail::trees::named_cells(names.list, item);
  });
}

template <class Item>
auto test_rows(const detail::trees::Names& names, std::initializer_list<Item> items) {
  return tway::test_rows(names, std::vector<Item>(items));
}

/// `columns` takes an item and returns `std::vector<Shown>`.
template <detail::trees::Iterable Range, class Columns>
  requires(!detail::trees::Iterable<Columns>)
auto test_rows(Range&& range, const Columns& columns) {
  return detail::trees::collect(std::forward<Range>(range), columns);
}

/// From a parameter's name to its value's. Unset cells are left out.
using TestChoices = std::map<std::string, std::string>;

/// The rows of a covering array. Throws `Error` if they are not rows of `model`.
TestRows<const TestChoices> test_rows(const Model& model, const Array& array);

}  // namespace tway
