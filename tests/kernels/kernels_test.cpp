// Each kernel against plain loops over the rows, at sizes on both sides of a word and a vector.
#include <algorithm>
#include <map>
#include <stdexcept>

#include "engine/missing_list.hpp"
#include "engine/rarity.hpp"
#include "engine/scorer.hpp"
#include "tests/kernels/back_ends.hpp"

namespace tway::testing {
namespace {

struct Shape {
  std::vector<Value> sizes;
  int strength, rules;
  std::vector<int> rows;
};

const std::vector<Shape> kSmallShapes = {
    {{3, 2, 2}, 1, 0, {0, 2}},
    {with_binary({4, 3}, 7), 2, 3, {0, 1, 9}},
    {with_binary({4, 3}, 14), 3, 4, {0, 31, 65}},
    {with_binary({3}, 8), 5, 3, {0, 64}},
    {with_binary({3}, 14), 4, 4, {130}},
};

const std::vector<Shape> kLargeShapes = {
    {with_binary({5, 3}, 47), 3, 8, {1, 32, 33, 63, 64, 130}},
    {with_binary({3, 3}, 31), 4, 6, {20, 150, 230, 300}},
    {{9, 9, 8, 8, 7, 7, 6}, 3, 3, {500, 1500, 9000}},
    {{24, 20, 18, 3}, 3, 6, {kernels::kTallRows + 1}},
    {with_binary({4, 4, 3}, 8), 6, 3, {1, 700}},
};

Array random_rows(const Model& model, int count, bool valid) {
  Random random(count);
  Array rows;
  while (std::ssize(rows) < count) {
    std::vector<Value> row;
    for (Column column = 0; column < model.column_count(); ++column)
      row.push_back(random.below(model.value_count(column)));
    if (!valid || !broken_constraint(model, row)) rows.push_back(row);
  }
  return rows;
}

/// What the kernels should find, from every tuple and every row in turn.
class Expected {
 public:
  Expected(Problem& problem, const Grid& grid, const Grid& candidates)
      : loss(static_cast<std::size_t>(grid.rows()) * problem.layout.columns()),
        scores(candidates.rows()),
        problem_(problem),
        grid_(grid),
        candidates_(candidates),
        rarities_(rarities_for(problem, grid.rows())),
        rarity_(rarity_view(rarities_.data())) {
    extend(0, all_rows(grid), all_rows(candidates));
    for (const Tuple& forbidden : problem.constraints.forbidden()) {
      std::vector<int> rows = all_rows(candidates);
      for (const Literal literal : forbidden) rows = holding(candidates, rows, literal);
      for (const int row : rows) ++scores[row].penalty;
    }
  }

  std::vector<Tuple> missing;
  std::vector<std::uint32_t> loss;
  std::vector<RowScore> scores;

 private:
  static std::vector<int> all_rows(const Grid& grid) {
    std::vector<int> rows(grid.rows());
    for (int row = 0; row < grid.rows(); ++row) rows[row] = row;
    return rows;
  }

  [[nodiscard]] std::vector<int> holding(const Grid& grid, std::vector<int> rows,
                                         Literal literal) const {
    std::erase_if(rows, [&](int row) {
      return grid.row(row)[problem_.layout.column_of(literal)] != literal;
    });
    return rows;
  }

  void extend(Literal first, const std::vector<int>& rows, const std::vector<int>& candidates) {
    const Layout& layout = problem_.layout;
    if (std::ssize(tuple_) < problem_.tables.width) {
      for (Literal literal = first; literal < layout.literals(); ++literal) {
        tuple_.push_back(literal);
        extend(layout.end(layout.column_of(literal)), holding(grid_, rows, literal),
               holding(candidates_, candidates, literal));
        tuple_.pop_back();
      }
    } else if (rows.size() == 1) {
      const int weight = rarity_.weight(tuple_.data(), static_cast<int>(tuple_.size()));
      for (const Literal literal : tuple_)
        loss[layout.column_of(literal) * grid_.rows() + rows[0]] += weight;
    } else if (rows.empty() && problem_.constraints.admits_tuple(tuple_)) {
      missing.push_back(tuple_);
      for (const int row : candidates) ++scores[row].new_tuples;
    }
  }

  Problem& problem_;
  const Grid& grid_;
  const Grid& candidates_;
  std::vector<int> rarities_;
  kernels::Rarity rarity_;
  Tuple tuple_;
};

std::vector<Tuple> collected(const Problem& problem, const Census& census, Workspace& workspace,
                             Grid& grid) {
  const std::vector<Literal> list =
      MissingList(workspace).find_all(problem, census, grid, -1, 1'000'000);
  std::vector<Tuple> tuples;
  for (auto tuple = list.begin(); tuple != list.end(); tuple += problem.tables.width) {
    std::ranges::sort(tuples.emplace_back(tuple, tuple + problem.tables.width));
  }
  std::ranges::sort(tuples);
  return tuples;
}

void check_kernels(const Shape& shape, const std::vector<std::string>& names) {
  const Model model = constrained_model(shape.sizes, shape.strength, shape.rules);
  Problem problem(model);
  const Census census(problem);
  const Options options;
  Monitor monitor(options);
  for (const int count : shape.rows) {
    const Array rows = random_rows(model, count, true);
    const Array batch = random_rows(model, count % 2 == 0 ? 5 : 65, false);
    Grid grid(problem.layout);
    Grid candidates(problem.layout);
    for (const Row row : rows) grid.add_rows(problem.layout.to_literals(row));
    for (const Row row : batch) candidates.add_rows(problem.layout.to_literals(row));
    const Expected expected(problem, grid, candidates);
    std::vector<kernels::Count> gains;
    for (const RowScore& score : expected.scores) gains.push_back(score.new_tuples);

    for (const std::string& name : names) {
      CAPTURE(name, shape.sizes, shape.strength, count);
      const auto executor = back_end(name);
      Workspace workspace(problem, *executor);
      CHECK(collected(problem, census, workspace, grid) == expected.missing);
      if (count > 0) {
        const Shrinker shrinker(problem, census, workspace, monitor, grid, {},
                                {.max_workers = 1000});
        CHECK(shrinker.snapshot().loss == expected.loss);
      }
      Scorer scorer(model, *executor);
      for (const Row row : rows) scorer.add(row);
      CHECK(scorer.score(batch) == expected.scores);
      CHECK(scorer.tally(candidates, candidates.rows()) == gains);
      CHECK(scorer.score_by_list(candidates) == gains);
    }
  }
}

TEST_CASE("the kernels match plain loops on the CPU") {
  for (const Shape& shape : kSmallShapes) check_kernels(shape, cpu_back_ends());
  for (const Shape& shape : kLargeShapes) check_kernels(shape, cpu_back_ends());
}

TEST_CASE("a scan that takes far longer than its cost says can still be ended") {
  const Model model = constrained_model(with_binary({}, 40), 4, 0);
  Problem problem(model);
  const auto executor = kernels::make_cpu_executor(2);
  executor->poll = [] { throw std::runtime_error("ended"); };
  Workspace workspace(problem, *executor);
  Grid grid(problem.layout);
  std::vector<kernels::ScanJob> jobs;
  for (Literal anchor = 0; anchor < problem.layout.literals(); ++anchor)
    problem.add_jobs(anchor, jobs);
  MissingList list(workspace);
  list.reset(10, 1);
  CHECK_THROWS_AS(list.add(workspace.scan(workspace.load_planes(grid), 0, jobs, 100'000)),
                  std::runtime_error);
}

TEST_CASE("the kernels match plain loops on the stand-in") {
  for (const Shape& shape : kSmallShapes) check_kernels(shape, {kStandIn});
  check_kernels({with_binary({3}, 30), 3, 4, {140}}, {kStandIn});
  check_kernels({{14, 12, 10}, 3, 2, {kernels::kTallRows}}, {kStandIn});
}

TEST_CASE("the kernels match plain loops on a GPU") {
  back_end(kGpu);
  for (const Shape& shape : kSmallShapes) check_kernels(shape, {kGpu});
  for (const Shape& shape : kLargeShapes) check_kernels(shape, {kGpu});
}

}  // namespace
}  // namespace tway::testing
