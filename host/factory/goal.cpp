#include "factory/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace tway::detail::factory {
namespace {

constexpr std::size_t kMostOffers = 10'000;

struct Offer {
  struct Share {
    int pool;
    int columns;
  };
  std::vector<Share> shares{};
  int cost = 0;

  [[nodiscard]] int size() const {
    int columns = 0;
    for (const Share share : shares) columns += share.columns;
    return columns;
  }
};
using Offers = std::vector<Offer>;

void add_offer(Offer offer, Offers& offers) {
  if (offers.size() == kMostOffers) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("caps and zero costs split the goal into more than {} parts; lower the "
                            "strength, or cap a factory that holds several of them",
                            kMostOffers));
  }
  offers.push_back(std::move(offer));
}

Offer joined(Offer offer, const Offer& other, int added_cost) {
  offer.shares.insert(offer.shares.end(), other.shares.begin(), other.shares.end());
  offer.cost += added_cost;
  return offer;
}

/// Like an offer, but one column may come from any of several pools.
using Product = std::vector<std::pair<std::vector<int>, int>>;

/// The engine pays for each term, so A x B and A x C become A x (B or C). That takes the triples
/// across n capped factories from n^3 / 6 terms to n - 2.
std::vector<Product> merged(const Offers& offers) {
  std::vector<Product> products;
  std::size_t longest = 0;
  for (const Offer& offer : offers) {
    Product& product = products.emplace_back();
    for (const auto [pool, columns] : offer.shares) product.push_back({{pool}, columns});
    longest = std::max(longest, product.size());
  }
  for (std::size_t open = longest; open-- > 0;) {
    std::map<Product, std::size_t> places;
    for (Product& product : std::exchange(products, {})) {
      std::vector<int> pools;
      if (open < product.size() && product[open].second == 1) pools.swap(product[open].first);
      const auto [place, is_new] = places.emplace(product, products.size());
      if (is_new) products.push_back(std::move(product));
      for (const int pool : pools) products[place->second][open].first.push_back(pool);
    }
  }
  return products;
}

class GoalWriter {
 public:
  explicit GoalWriter(const Columns& columns) : columns_(columns), wave_(columns.wave()) {}

  std::vector<Term> terms(int strength) {
    std::vector<Term> terms;
    for (const Product& product : merged(maximal(offers_of(columns_.root(), strength)))) {
      Term& term = terms.emplace_back();
      for (const auto& [pools, count] : product) add_factor(pools, count, term);
    }
    return terms;
  }

 private:
  struct Pool {
    std::vector<int> members;  ///< parts that occur together
    std::vector<Column> columns{};
    int branch = 0;  ///< the outermost part that never occurs without them
  };

  void add_factor(const std::vector<int>& pools, int count, Term& term) const {
    std::set<Column> columns;
    std::vector<bool> is_wanted(wave_[0].end);
    for (const int pool : pools) {
      columns.insert(pools_[pool].columns.begin(), pools_[pool].columns.end());
      for (const int member : pools_[pool].members)
        std::fill(is_wanted.begin() + member, is_wanted.begin() + wave_[member].end, true);
    }
    const std::size_t unwanted_before = term.unwanted.size();
    for (const Column column : columns) {
      for (Cell cell{.column = column, .value = 0}; cell.value < columns_.size_of(column);
           ++cell.value) {
        if (!is_wanted[columns_.pick_of(cell).part]) term.unwanted.push_back(cell);
      }
    }
    // Where every row has all the columns, singletons would only multiply their sets.
    const bool is_always_there = term.unwanted.size() == unwanted_before;
    Factor& factor = term.factors.emplace_back();
    for (const Column column : columns) {
      if (!is_always_there || columns_.size_of(column) > 1) factor.columns.push_back(column);
    }
    if (factor.columns.empty()) factor.columns.push_back(*columns.begin());
    factor.strength = std::min(count, static_cast<int>(factor.columns.size()));
  }

  /// Whether the part offers just the unions of its children's offers, or their offers as they are.
  [[nodiscard]] bool is_unmodified(int part, int strength) const {
    const Part& here = wave_[part];
    const auto is_free = [&](int child) { return wave_[child].zero_cost; };
    return here.node->cap >= std::min(strength, here.width) &&
           (here.kind != Part::Kind::kSynthesis || std::ranges::none_of(here.children, is_free));
  }

  [[nodiscard]] bool is_uniform(int part, int strength) const {
    for (int inner = part; inner < wave_[part].end; ++inner) {
      if (!is_unmodified(inner, strength)) return false;
    }
    return true;
  }

  Offers pool_offers(std::vector<int> members, int strength) {
    if (members.empty()) return {};
    Pool pool{.members = std::move(members)};
    for (const int member : pool.members)
      std::ranges::copy(columns_.columns_of(member), std::back_inserter(pool.columns));
    pool.branch = pool.members.front();
    while (pool.branch != columns_.root() && wave_[wave_[pool.branch].parent].choice_count() == 1)
      pool.branch = wave_[pool.branch].parent;
    Offers offers;
    for (int cost = 1; cost <= strength && cost <= std::ssize(pool.columns); ++cost) {
      offers.push_back(
          {.shares = {{.pool = static_cast<int>(pools_.size()), .columns = cost}}, .cost = cost});
    }
    pools_.push_back(std::move(pool));
    return offers;
  }

  Offers offers_of(int part, int strength) {
    const Part& here = wave_[part];
    strength = std::min(strength, here.node->cap);
    if (strength == 0) return {};
    if (is_uniform(part, strength)) return pool_offers({part}, strength);
    if (here.kind == Part::Kind::kSynthesis) return synthesis_offers(part, strength);
    Offers offers;
    for (const int child : here.children) {
      for (Offer& offer : offers_of(child, strength)) add_offer(std::move(offer), offers);
    }
    return offers;
  }

  /// Nested syntheses are flattened where that changes nothing, to make one large pool.
  void sort_operands(int part, int strength, std::vector<int>& uniform,
                     std::vector<int>& others) const {
    if (is_uniform(part, strength)) {
      uniform.push_back(part);
    } else if (wave_[part].choice_count() == 1 && is_unmodified(part, strength)) {
      for (const int child : wave_[part].children) sort_operands(child, strength, uniform, others);
    } else {
      others.push_back(part);
    }
  }

  Offers synthesis_offers(int part, int strength) {
    std::vector<int> uniform;
    std::vector<int> others;
    for (const int child : wave_[part].children) {
      if (!wave_[child].zero_cost) sort_operands(child, strength, uniform, others);
    }
    Offers offers = pool_offers(std::move(uniform), strength);
    for (const int other : others) {
      const std::size_t earlier = offers.size();
      for (const Offer& added : offers_of(other, strength)) {
        add_offer(added, offers);
        for (std::size_t index = 0; index < earlier; ++index) {
          if (offers[index].cost + added.cost <= strength)
            add_offer(joined(offers[index], added, added.cost), offers);
        }
      }
    }
    for (const int child : wave_[part].children) {
      if (wave_[child].zero_cost) join_for_free(maximal(offers_of(child, strength)), offers);
    }
    return offers;
  }

  /// With no sibling's offer to join, those of zero cost stand alone, as one leaf would.
  static void join_for_free(const Offers& free, Offers& offers) {
    if (free.empty()) return;
    if (offers.empty()) offers.push_back({.cost = 1});
    for (const Offer& offer : std::exchange(offers, {})) {
      for (const Offer& added : free) add_offer(joined(offer, added, 0), offers);
    }
  }

  /// Whether each case with a tuple of `small` also has a tuple of `large` that includes it.
  [[nodiscard]] bool implies(const Offer& large, const Offer& small) const {
    const auto is_included = [&](Offer::Share share) {
      const auto same = std::ranges::find(large.shares, share.pool, &Offer::Share::pool);
      return same != large.shares.end() && same->columns >= share.columns;
    };
    const auto comes_along = [&](Offer::Share share) {
      return std::ranges::any_of(small.shares, [&](Offer::Share own) {
        return wave_.contains(pools_[share.pool].branch, pools_[own.pool].branch);
      });
    };
    return std::ranges::all_of(small.shares, is_included) &&
           std::ranges::all_of(large.shares, comes_along);
  }

  [[nodiscard]] Offers maximal(Offers offers) const {
    std::ranges::stable_sort(offers, std::greater(), &Offer::size);
    Offers kept;
    for (Offer& offer : offers) {
      if (std::ranges::none_of(kept, [&](const Offer& large) { return implies(large, offer); }))
        kept.push_back(std::move(offer));
    }
    return kept;
  }

  const Columns& columns_;
  const Wave& wave_;
  std::vector<Pool> pools_;
};

}  // namespace

std::vector<Term> terms_of(const Columns& columns, int strength) {
  return GoalWriter(columns).terms(strength);
}

}  // namespace tway::detail::factory
