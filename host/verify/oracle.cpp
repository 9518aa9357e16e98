#include "verify/oracle.hpp"

#include <algorithm>
#include <utility>

namespace tway::verifier {
namespace {

// For each thread: the limit on the witnesses, and again on the refusals.
constexpr std::size_t kCacheBytes = std::size_t{32} << 20;
constexpr std::size_t kBytesPerNode = 96;
// Looking through many more would take longer than asking the solver.
constexpr std::size_t kMaxWitnesses = 4096;

}  // namespace

void Oracle::erase_known_impossible(std::span<const Literal> prefix, Literals& candidates) {
  if (edges_.empty() || select_relevant(prefix).empty()) return;
  erase_refused_below(kRoot, prefix.back(), 0, candidates);
}

Literals Oracle::impossible(std::span<const Literal> prefix, const Literals& candidates) {
  doubtful_.assign(candidates, select_relevant(prefix));
  erase_witnessed(doubtful_);
  Literals impossible;
  while (!doubtful_.empty()) {
    // One call can refuse thousands of candidates, as feature models need. But its reason is the
    // union of theirs, which for a long prefix would be too long to meet again.
    Literals asked;
    if (relevant_.size() <= 2) {
      asked = doubtful_;
    } else {
      asked.insert(doubtful_.front());
    }
    if (solve_with_any(asked)) {
      doubtful_.erase(remember_row());
      // A row settles one value of each column, which is slow going for a thousand values.
      Literals neighbours;
      doubtful_.for_each([&](Literal literal) {
        const Cell cell = layout_.cell(literal);
        if (layout_.range(cell.column).size() > 2 && solver_.surely_allows(cell))
          neighbours.insert(literal);
      });
      doubtful_.erase(neighbours);
      steer_towards(doubtful_);
    } else {
      remember_refusal(prefix.size(), asked);
      impossible.insert(asked);
      doubtful_.erase(asked);
    }
  }
  return impossible;
}

// Returns the literals that can be in doubt.
Range Oracle::select_relevant(std::span<const Literal> prefix) {
  relevant_.clear();
  if (prefix.empty()) return {.begin = 0, .end = layout_.literal_count()};
  const Range group = layout_.group(layout_.cell(prefix.back()).column);
  for (const Literal literal : prefix) {
    if (group.contains(literal)) relevant_.push_back(literal);
  }
  return group;
}

void Oracle::erase_refused_below(Node node, Literal literal, std::size_t next,
                                 Literals& candidates) const {
  const auto child = edges_.find(edge(node, literal));
  if (child == edges_.end()) return;
  candidates.erase(refused_[child->second]);
  for (; next + 1 < relevant_.size(); ++next) {
    erase_refused_below(child->second, relevant_[next], next + 1, candidates);
  }
}

void Oracle::erase_witnessed(Literals& doubtful) const {
  for (const Literals& row : witnesses_) {
    if (doubtful.empty()) return;
    const auto is_held = [&](Literal literal) { return row.contains(literal); };
    if (std::ranges::all_of(relevant_, is_held)) doubtful.erase(row);
  }
}

bool Oracle::solve_with_any(const Literals& candidates) {
  std::vector<Cell> all;
  all.reserve(relevant_.size());
  for (const Literal literal : relevant_) all.push_back(layout_.cell(literal));
  std::vector<Cell> any;
  candidates.for_each([&](Literal literal) { any.push_back(layout_.cell(literal)); });
  return solver_.solve(all, any);
}

const Literals& Oracle::remember_row() {
  Literals row;
  for (const Column column : layout_.tied_columns()) {
    row.insert(layout_.literal({.column = column, .value = solver_.row()[column]}));
  }
  const std::size_t row_bytes = (word_of(layout_.literal_count()) + 1) * sizeof(Word);
  const std::size_t place = rows_found_++ % std::min(kMaxWitnesses, kCacheBytes / row_bytes);
  if (place == witnesses_.size()) witnesses_.emplace_back();
  return witnesses_[place] = std::move(row);
}

void Oracle::remember_refusal(std::size_t prefix_size, const Literals& refused) {
  if (relevant_.empty()) return;
  std::vector<Literal> path{relevant_.back()};
  for (const Literal literal : std::span(relevant_).first(relevant_.size() - 1)) {
    if (solver_.to_blame(layout_.cell(literal))) path.push_back(literal);
  }
  if (path.size() == prefix_size) return;  // a term meets each prefix only once

  if (refusal_bytes_ > kCacheBytes) {
    edges_.clear();
    refused_.resize(1);
    refusal_bytes_ = 0;
  }
  Node node = kRoot;
  for (const Literal literal : path) {
    const auto [child, is_new] =
        edges_.try_emplace(edge(node, literal), static_cast<Node>(refused_.size()));
    if (is_new) {
      refused_.emplace_back();
      refusal_bytes_ += kBytesPerNode;
    }
    node = child->second;
  }
  refusal_bytes_ -= refused_[node].bytes();
  refused_[node].insert(refused);
  refusal_bytes_ += refused_[node].bytes();
}

// Left alone, the solver finds much the same row each time, and settles one literal a call.
void Oracle::steer_towards(const Literals& doubtful) {
  for (const Column column : layout_.tied_columns()) {
    const Range range = layout_.range(column);
    auto value = static_cast<Value>(random_() % range.size());
    for (int left = range.size(); left > 0 && !doubtful.contains(range.begin + value); --left) {
      value = (value + 1) % range.size();
    }
    solver_.prefer({.column = column, .value = value});
  }
}

}  // namespace tway::verifier
