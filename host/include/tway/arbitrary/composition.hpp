// Arbitraries made of others. `combine`, `make`, `one_of` and `defer` are the factories' names:
// they give a factory if all their arguments are factories, a domain if all are domains and there
// is a way back, and otherwise an arbitrary.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "tway/arbitrary/domain.hpp"
#include "tway/factory/builders.hpp"

namespace tway {
namespace detail::picks {

template <class... Gs>
concept NotAllFactories = (Generator<Gs> && ...) && !(IsFactory<Gs> && ...);

/// One pick among alternatives. Those of weight 0 are never taken, even when shrinking.
class WeightedChoice {
 public:
  /// Throws `Error` unless some weight is positive.
  explicit WeightedChoice(const std::vector<double>& weights);

  std::size_t operator()(Picker& pick) const;
  /// Refuses an alternative of weight 0.
  void put(std::size_t alternative, Unpicker& out) const;

 private:
  std::vector<std::size_t> possible_;
  std::shared_ptr<const Spread> spread_;
};

template <class T>
struct Alternatives {
  WeightedChoice choice;
  Arbitrary<T> any;
};

template <class T>
Alternatives<T> alternatives_of(const std::vector<Arbitrary<T>>& all) {
  std::vector<double> weights;
  double size = 0;
  for (const Arbitrary<T>& one : all) {
    weights.push_back(one.weight());
    size += one.max_size();
  }
  const WeightedChoice choice(weights);
  return {choice,
          Arbitrary<T>([all, choice](Picker& pick) { return pick(all[choice(pick)]); }, size)};
}

template <class... Gs, std::size_t... Is>
auto tuples(std::index_sequence<Is...> /*positions*/, const Gs&... parts) {
  using Made = std::tuple<typename Gs::value_type...>;
  const std::tuple<Arbitrary<typename Gs::value_type>...> all(tway::arbitrary(parts)...);
  // Braces, so that the parts are picked in order.
  const auto build = [all](Picker& pick) { return Made{pick(std::get<Is>(all))...}; };
  return domain_if_all<Gs...>(Arbitrary<Made>(build, (std::get<Is>(all).max_size() * ...)),
                              [parts...](const auto& tuple, Unpicker& out) {
                                (out.part(parts, std::get<Is>(tuple), std::to_string(Is)), ...);
                              });
}

template <class... Gs, std::size_t... Is>
auto variants(std::index_sequence<Is...> /*positions*/, const Gs&... kinds) {
  using Made = std::variant<typename Gs::value_type...>;
  const auto wrapped = []<std::size_t I>(const auto& kind, std::in_place_index_t<I> tag) {
    return kind.map([tag](auto value) { return Made(tag, std::move(value)); })
        .weighted(kind.weight());
  };
  const auto all =
      alternatives_of<Made>({wrapped(tway::arbitrary(kinds), std::in_place_index<Is>)...});
  return domain_if_all<Gs...>(
      all.any, [choice = all.choice, kinds...](const auto& variant, Unpicker& out) {
        choice.put(variant.index(), out);
        ((variant.index() == Is ? out.part(kinds, std::get<Is>(variant)) : void()), ...);
      });
}

/// Stands for the generator that `open` returns, or points to, each time that it is needed.
template <class G, class Open>
auto opened_by(const Open& open) {
  return domain_if_all<G>(
      Arbitrary<typename G::value_type>([open](Picker& pick) { return open()->build(pick); }),
      [open](const auto& value, Unpicker& out) { out.part(*open(), value); });
}

}  // namespace detail::picks

/// One of these values, the first being the default. Unlike `values`, it is a domain.
template <class T>
Domain<T> elements(std::vector<T> all) {
  if (all.empty()) detail::picks::refuse_definition("there is nothing to choose from");
  const auto list = std::make_shared<const std::vector<T>>(std::move(all));
  return {Arbitrary<T>([list](Picker& pick) -> T { return (*list)[pick.below(list->size())]; },
                       static_cast<double>(list->size())),
          [list](const T& value, Unpicker& out) {
            const auto found = std::find(list->begin(), list->end(), value);
            if (found == list->end()) out.refuse("not one of " + tway::show(*list));
            out.put(found - list->begin());
          }};
}
template <class T>
auto elements(std::initializer_list<T> all) {
  return tway::elements(std::vector<detail::factory::Stored<T>>(all.begin(), all.end()));
}

/// Tuples of independent parts.
template <class... Gs>
  requires detail::picks::NotAllFactories<Gs...>
auto combine(const Gs&... parts) {
  return detail::picks::tuples(std::index_sequence_for<Gs...>(), parts...);
}
/// The same. The factories' `combine` would take this first part for a function.
template <template <class> class G, class T, class U, class... Us>
  requires detail::picks::NotAllFactories<G<T>>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it must match that overload's parameter
auto combine(G<T> first, const Factory<U>& second, const Factory<Us>&... rest) {
  return detail::picks::tuples(std::index_sequence_for<T, U, Us...>(), first, second, rest...);
}

/// `make` applied to independent parts.
template <class F, class... Gs>
  requires(!Generator<F>) && detail::picks::NotAllFactories<Gs...>
auto combine(F make, const Gs&... parts) {
  return tway::combine(Arbitrary<typename Gs::value_type>(parts)...)
      .map([make = std::move(make)](auto tuple) { return std::apply(make, std::move(tuple)); });
}

/// Passes independent parts to a constructor, or to an aggregate's fields.
template <class T, class... Gs>
  requires detail::picks::NotAllFactories<Gs...>
Arbitrary<T> make(const Gs&... parts) {
  return tway::combine(
      [](typename Gs::value_type... made) {
        if constexpr (std::is_aggregate_v<T>) {
          return T{std::move(made)...};
        } else {
          return T(std::move(made)...);
        }
      },
      parts...);
}

template <class Record, class Member, class G>
struct RecordField {
  std::string name;
  Member Record::* member;
  G source;
};

template <class Record, class Member, Generator G>
auto field(const std::string& name, Member Record::* member, const G& source) {
  if constexpr (IsFactory<G>) {
    return tway::field(name, member, tway::arbitrary(source));
  } else {
    return RecordField<Record, Member, G>{name, member, source.named(name)};
  }
}

/// Structs with these members set independently, and the others as `Record{}` has them. Reports and
/// errors name the fields.
template <class Record, class... Members, class... Gs>
auto records(const RecordField<Record, Members, Gs>&... fields) {
  const auto build = [fields...](Picker& pick) {
    Record record{};
    ((record.*fields.member = pick(fields.source)), ...);
    return record;
  };
  return detail::picks::domain_if_all<Gs...>(
      Arbitrary<Record>(build, (fields.source.max_size() * ...)),
      [fields...](const auto& record, Unpicker& out) {
        (out.part(fields.source, record.*fields.member, fields.name), ...);
      });
}

/// One alternative, by weight; the default is the first's. Throws `Error` if no weight is positive.
template <class T>
Arbitrary<T> one_of(const std::vector<Arbitrary<T>>& alternatives) {
  return detail::picks::alternatives_of(alternatives).any;
}
/// As a domain, it takes a value back through the first alternative that matches.
template <class T>
Domain<T> one_of(const std::vector<Domain<T>>& alternatives) {
  const auto all = detail::picks::alternatives_of<T>({alternatives.begin(), alternatives.end()});
  return {all.any, [alternatives, choice = all.choice](const T& value, Unpicker& out) {
            for (std::size_t i = 0; i < alternatives.size(); ++i) {
              const auto attempt = [&] {
                choice.put(i, out);
                out.part(alternatives[i], value);
              };
              if (out.succeeds(attempt)) return;
            }
            out.refuse("no alternative matches");
          }};
}
template <class G, class... Gs>
  requires detail::picks::NotAllFactories<G, Gs...>
auto one_of(const G& first, const Gs&... rest) {
  using T = typename G::value_type;
  static_assert((std::same_as<T, typename Gs::value_type> && ...),
                "tway: alternatives must be of one type; for several, there is variants");
  using One = std::conditional_t<(IsDomain<G> && ... && IsDomain<Gs>), Domain<T>, Arbitrary<T>>;
  return tway::one_of(std::vector<One>{One(first), One(rest)...});
}

/// A `std::variant` of one of the kinds, by weight.
template <Generator... Gs>
auto variants(const Gs&... kinds) {
  return detail::picks::variants(std::index_sequence_for<Gs...>(), kinds...);
}

/// Nothing, which is the default, or a value.
template <Generator G>
auto optionals(const G& item) {
  using Made = std::optional<typename G::value_type>;
  const auto& items = tway::arbitrary(item);
  const auto build = [items](Picker& pick) {
    return pick.below(2) == 0 ? Made() : Made(std::in_place, pick(items));
  };
  return detail::picks::domain_if_all<G>(Arbitrary<Made>(build, items.max_size() + 1),
                                         [item](const auto& optional, Unpicker& out) {
                                           out.put(optional ? 1 : 0);
                                           if (optional) out.part(item, *optional);
                                         });
}

/// The arbitrary or domain that `open` returns. It is called for each value, so it may recurse.
template <class F>
  requires detail::picks::NotAllFactories<detail::picks::Made<F>>
auto defer(F open) {
  return detail::picks::opened_by<detail::picks::Made<F>>([open = std::move(open)] {
    const detail::picks::Untried untried;
    return std::optional(open());
  });
}

/// `G` is an `Arbitrary` or a `Domain`. `define` is called once, with a stand-in for its own
/// result. Put the base case first.
template <class G, class F>
  requires detail::picks::NotAllFactories<G>
G recursive(const F& define) {
  const auto slot = std::make_shared<std::optional<G>>();
  // The stand-in must not own the definition that holds it.
  const auto stand_in = [weak = std::weak_ptr(slot)] {
    const auto owner = weak.lock();
    if (!owner || !*owner)
      detail::picks::refuse_definition("a recursion's stand-in was used outside the recursion");
    return &**owner;
  };
  {
    const detail::picks::Untried untried;
    slot->emplace(define(detail::picks::opened_by<G>(stand_in)));
  }
  G result = detail::picks::opened_by<G>([slot] { return &**slot; });
  detail::picks::require_a_value([&](Picker& pick) { pick(result); });
  return result;
}

}  // namespace tway
