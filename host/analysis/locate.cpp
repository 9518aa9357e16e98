#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/subject.hpp"
#include "engine/problem.hpp"
#include "tway/analysis.hpp"

namespace tway {
namespace {

constexpr double kMostSteps = 3e10;
constexpr std::size_t kMostSuspects = 2'000;
constexpr int kStartsForARow = 12;

struct Found {
  Tuple tuple;
  std::vector<std::size_t> failing_rows;
};

bool ranks_before(const Found& a, const Found& b) {
  const auto key = [](const Found& of) {
    return std::pair(-std::ssize(of.failing_rows), of.tuple.size());
  };
  return key(a) != key(b) ? key(a) < key(b) : a.tuple < b.tuple;
}

/// Goes through each failing row's tuples, and leaves one as soon as no passing row holds it.
class SuspectSearch {
 public:
  SuspectSearch(const Subject& subject, Grid& passing, Grid& failing, int strength)
      : subject_(subject),
        failing_(failing),
        passed_(planes_of(passing)),
        failed_(planes_of(failing)),
        words_(kernels::words_for(passing.rows())),
        holders_(strength + 1, std::vector(words_, ~kernels::Word{0})),
        best_of_row_(failing.rows()) {
    for (row_ = 0; row_ < failing.rows(); ++row_) extend(0);
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// The best of all, and the best of each failing row, in order.
  std::vector<Found> take() {
    for (std::optional<Found>& best : best_of_row_) {
      if (best) kept_.push_back(std::move(*best));
    }
    std::ranges::sort(kept_, ranks_before);
    kept_.erase(std::ranges::unique(kept_, {}, &Found::tuple).begin(), kept_.end());
    return std::move(kept_);
  }

 private:
  void extend(std::size_t from) {
    const std::size_t depth = tuple_.size();
    const bool is_last = depth + 2 == holders_.size();
    for (std::size_t at = from; at < subject_.inputs.size(); ++at) {
      const Literal literal = failing_.row(row_)[subject_.inputs[at]];
      if (literal == kFree) continue;
      kernels::Word any = 0;
      for (int word = 0; word < words_ && !(is_last && any != 0); ++word)
        any |= holders_[depth + 1][word] = holders_[depth][word] & passed_.block(word)[literal];
      if (any != 0 && is_last) continue;
      tuple_.push_back(literal);
      any == 0 ? consider() : extend(at + 1);
      tuple_.pop_back();
    }
  }

  [[nodiscard]] bool passes_without(std::size_t spared) const {
    for (int word = 0; word < words_; ++word) {
      const auto after = static_cast<int>(tuple_.size() - spared - 1);
      if ((holders_[spared][word] & passed_.holding(word, &tuple_[spared + 1], after)) != 0)
        return true;
    }
    return false;
  }

  void consider() {
    for (std::size_t spared = 0; spared + 1 < tuple_.size(); ++spared) {
      if (!passes_without(spared)) return;
    }
    Found found{.tuple = tuple_, .failing_rows = {}};
    for (int word = 0; word < kernels::words_for(failing_.rows()); ++word) {
      for (kernels::Word rows =
               failed_.holding(word, tuple_.data(), static_cast<int>(tuple_.size()));
           rows != 0; rows &= rows - 1) {
        found.failing_rows.push_back(word * kernels::kWordBits + kernels::lowest_bit(rows));
        // An earlier row has had it.
        if (std::cmp_less(found.failing_rows.front(), row_)) return;
      }
    }
    ++count_;
    for (const std::size_t row : found.failing_rows) {
      if (!best_of_row_[row] || ranks_before(found, *best_of_row_[row])) best_of_row_[row] = found;
    }
    kept_.push_back(std::move(found));
    if (kept_.size() < 2 * kMostSuspects) return;
    std::ranges::nth_element(kept_, kept_.begin() + kMostSuspects, ranks_before);
    kept_.resize(kMostSuspects);
  }

  const Subject& subject_;
  const Grid& failing_;
  kernels::Planes passed_, failed_;
  int words_, row_ = 0;
  Tuple tuple_;
  std::vector<std::vector<kernels::Word>>
      holders_;  ///< the passing rows with each start of the tuple
  std::vector<Found> kept_;
  std::vector<std::optional<Found>> best_of_row_;
  std::uint64_t count_ = 0;
};

/// Moves suspects to the front, each the one that explains most of the failures that are left.
/// Returns how many that takes.
std::size_t bring_likely_forward(std::vector<Found>& suspects, std::vector<bool>& explained) {
  const auto news = [&](const Found& of) {
    return std::ranges::count_if(of.failing_rows, [&](std::size_t row) { return !explained[row]; });
  };
  auto rest = suspects.begin();
  for (; rest != suspects.end(); ++rest) {
    const auto best = std::ranges::max_element(rest, suspects.end(), {}, news);
    if (news(*best) == 0) break;
    for (const std::size_t row : best->failing_rows) explained[row] = true;
    std::rotate(rest, best, best + 1);
  }
  return rest - suspects.begin();
}

/// Makes valid rows that hold one suspect and few others.
class Separator {
 public:
  Separator(Subject& subject, const Grid& passing, const std::vector<Found>& suspects)
      : subject_(subject), passing_(passing), suspects_(suspects) {}

  /// Each try starts from a passing row, and then changes cells of the other suspects that it has.
  std::vector<Literal> row_for(const Tuple& suspect) {
    std::vector<Literal> best;
    std::size_t fewest = suspects_.size() + 1;
    for (int start = 0; start < kStartsForARow && fewest > 1; ++start) {
      std::vector<Literal> row(subject_.layout.columns(), kFree);
      complete(suspect, row,
               passing_.rows() == 0 ? nullptr : passing_.row(random_.below(passing_.rows())));
      std::vector<const Tuple*> held = held_by(row);
      for (int change = 0; change < kStartsForARow && held.size() > 1; ++change) {
        const Tuple& other = *held[random_.below(static_cast<int>(held.size()))];
        const int column =
            subject_.layout.column_of(other[random_.below(static_cast<int>(other.size()))]);
        std::vector<Literal> wish = row;
        wish[column] = subject_.layout.first(column) + random_.below(subject_.layout.size(column));
        std::vector<Literal> changed(row.size(), kFree);
        complete(suspect, changed, wish.data());
        if (std::vector<const Tuple*> now = held_by(changed); now.size() <= held.size()) {
          row = std::move(changed);
          held = std::move(now);
        }
      }
      if (held.size() >= fewest) continue;
      fewest = held.size();
      best = std::move(row);
    }
    return best;
  }

 private:
  void complete(const Tuple& suspect, std::vector<Literal>& row, const Literal* like) {
    std::vector<Literal> preferred(row.size());
    for (int column = 0; column < std::ssize(row); ++column) {
      const bool has_one = like != nullptr && like[column] != kFree;
      preferred[column] =
          has_one ? like[column]
                  : subject_.layout.first(column) + random_.below(subject_.layout.size(column));
    }
    for (const Literal literal : suspect) row[subject_.layout.column_of(literal)] = literal;
    subject_.constraints.complete(row.data(), preferred.data(), random_);
  }

  [[nodiscard]] std::vector<const Tuple*> held_by(const std::vector<Literal>& row) const {
    const auto has = [&](Literal literal) {
      return row[subject_.layout.column_of(literal)] == literal;
    };
    std::vector<const Tuple*> held;
    for (const Found& suspect : suspects_) {
      if (std::ranges::all_of(suspect.tuple, has)) held.push_back(&suspect.tuple);
    }
    return held;
  }

  Subject& subject_;
  const Grid& passing_;
  const std::vector<Found>& suspects_;
  kernels::Random random_{1};
};

}  // namespace

Diagnosis locate_faults(const Model& model, const Array& passing, const Array& failing,
                        int strength, std::size_t most_next_rows) {
  Subject subject(model);
  strength = std::clamp(strength, 1, static_cast<int>(subject.inputs.size()));
  const double steps = static_cast<double>(failing.size()) *
                       choices(static_cast<double>(subject.inputs.size()), strength);
  if (!passing.empty() && steps > kMostSteps) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the failing rows hold {:.2g} tuples of {} values, too many to go "
                            "through; take a lower strength, or fewer of those rows",
                            steps, strength));
  }
  Grid passed = subject.grid_of(passing);
  Grid failed = subject.grid_of(failing);
  SuspectSearch search(subject, passed, failed, strength);
  std::vector<Found> found = search.take();
  std::vector<bool> explained(failing.size());
  const std::size_t likely = bring_likely_forward(found, explained);

  Diagnosis diagnosis;
  diagnosis.suspect_count = search.count();
  for (std::size_t row = 0; row < failing.size(); ++row) {
    if (!explained[row]) diagnosis.unexplained.push_back(row);
  }
  std::set<std::vector<Value>> known;
  for (const Row row : failing) known.emplace(row.begin(), row.end());
  Separator separator(subject, passed, found);
  for (std::size_t at = 0; at < std::min(found.size(), most_next_rows); ++at) {
    if (!subject.constraints.admits_tuple(found[at].tuple)) continue;
    std::vector<Value> row(model.parameters.size());
    subject.layout.to_values(separator.row_for(found[at].tuple).data(), row);
    if (known.insert(row).second) diagnosis.next_rows.push_back(row);
  }
  for (Found& suspect : found) {
    diagnosis.suspects.push_back({.cells = subject.cells_of(suspect.tuple),
                                  .failing_rows = std::move(suspect.failing_rows),
                                  .is_likely = diagnosis.suspects.size() < likely});
  }
  return diagnosis;
}

}  // namespace tway
