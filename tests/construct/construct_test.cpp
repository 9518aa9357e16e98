#include "construct/construct.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "construct/budget.hpp"
#include "tests/construct/cover.hpp"

namespace tway::construct {
namespace {

Request request_for(int strength, std::vector<int> sizes, std::int64_t rows_to_beat,
                    std::uint64_t work = 1'000'000) {
  return {strength, std::move(sizes), rows_to_beat, work, 1, 1, {}};
}

std::int64_t rows_of(const Starter& starter, const Request& request) {
  return std::ssize(starter.cells) / std::ssize(request.sizes);
}

TEST_CASE("starters are valid, and smaller than the caller's array") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int strength = 1 + trial % 4;
    std::vector<int> sizes(strength + random.below(24 / strength));
    for (int& size : sizes) size = 2 + random.below(strength > 2 ? 3 : 9);
    std::ranges::sort(sizes, std::greater());
    const Request request = request_for(strength, sizes, 1 + random.below(600));
    CAPTURE(strength, sizes, request.rows_to_beat);
    for (const Starter& starter : construct(request).starters) {
      CHECK(rows_of(starter, request) <= starter.expected_rows);
      CHECK(starter.expected_rows < request.rows_to_beat);
      bool in_range = true;
      for (std::size_t i = 0; i < starter.cells.size(); ++i) {
        in_range = in_range && starter.cells[i] >= -1 && starter.cells[i] < sizes[i % sizes.size()];
      }
      CHECK(in_range);
      CHECK((!starter.complete || uncovered_sets(starter.cells, sizes, strength).empty()));
    }
  }
}

TEST_CASE("an offer is made only for a much smaller array, and is kept") {
  Request request = request_for(5, std::vector(9, 6), 23'000, 0);
  REQUIRE(construct(request).offer);
  request.takes_offer = true;
  const Outcome outcome = construct(request);
  REQUIRE_FALSE(outcome.starters.empty());
  CHECK(uncovered_sets(outcome.starters[0].cells, request.sizes, 5).empty());
  CHECK_FALSE(construct(request_for(5, request.sizes, 21'000, 0)).offer);
}

TEST_CASE("small columns are left free beside an orthogonal array") {
  std::vector<int> sizes(8, 7);
  sizes.resize(28, 2);
  const Request request = request_for(2, sizes, 70);
  const Outcome outcome = construct(request);
  REQUIRE(outcome.starters.size() == 1);
  CHECK_FALSE(outcome.starters[0].complete);
  CHECK(rows_of(outcome.starters[0], request) == 49);
  for (const std::vector<int>& set : uncovered_sets(outcome.starters[0].cells, sizes, 2)) {
    CHECK(set[1] >= 8);
  }
  CHECK_FALSE(outcome.worth_more_work);
}

TEST_CASE("one larger column costs no more than it must") {
  const Request request = request_for(3, {7, 5, 5, 5, 5, 5}, 300);
  const Outcome outcome = construct(request);
  REQUIRE_FALSE(outcome.starters.empty());
  CHECK(outcome.starters[0].expected_rows == 7 * 5 * 5);
  CHECK(uncovered_sets(outcome.starters[0].cells, request.sizes, 3).empty());
}

TEST_CASE("larger columns widen an array that a search has found") {
  std::vector<int> sizes(11, 3);
  sizes[0] = sizes[1] = 4;
  const Request request = request_for(5, sizes, 1200, 10'000'000);
  const Outcome outcome = construct(request);
  const auto complete = std::ranges::find(outcome.starters, true, &Starter::complete);
  REQUIRE(complete != outcome.starters.end());
  CHECK(uncovered_sets(complete->cells, sizes, 5).empty());
}

TEST_CASE("hopeless and huge requests cost next to nothing") {
  for (const Request& request :
       {request_for(2, {5, 5, 5, 5}, 25), request_for(4, std::vector(200, 3), 100),
        request_for(12, std::vector(10'000, 1000), INT64_MAX),
        request_for(12, std::vector(10'000, 2), 50'000),
        request_for(3, std::vector(10'000, 1000), 2'000'000)}) {
    const Outcome outcome = construct(request);
    CHECK(outcome.starters.empty());
    CHECK(outcome.work < 100'000);
    CHECK_FALSE(outcome.worth_more_work);
  }
}

TEST_CASE("threads change nothing, and the work is kept to") {
  for (Request request : {request_for(4, std::vector(14, 3), 400, 12'000'000),
                          request_for(2, std::vector(30, 6), 100, 6'000'000)}) {
    const Outcome alone = construct(request);
    request.threads = 2;
    const Outcome together = construct(request);
    REQUIRE_FALSE(alone.starters.empty());
    REQUIRE(alone.starters.size() == together.starters.size());
    CHECK(alone.starters[0].cells == together.starters[0].cells);
    CHECK(alone.work == together.work);
    CHECK(alone.work < request.work * 3 / 2);
    CHECK(alone.worth_more_work);
  }
}

TEST_CASE("poll runs on the calling thread, and what it throws ends the call") {
  for (const int threads : {1, 2}) {
    Request request = request_for(2, std::vector(12, 5), 38, 1'000'000'000'000);
    request.threads = threads;
    std::thread::id caller;
    request.poll = [&] {
      caller = std::this_thread::get_id();
      throw std::runtime_error("stop");
    };
    CHECK_THROWS_AS(construct(request), std::runtime_error);
    CHECK(caller == std::this_thread::get_id());
  }
}

}  // namespace
}  // namespace tway::construct
