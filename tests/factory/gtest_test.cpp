#include "tway/gtest.hpp"

namespace {

const auto kPairs = tway::combine(tway::values(1, 2, 3).named("size"), tway::values(false, true));

TEST(Adapter, PrintsACaseByNameWithItsKey) {
  const auto one = tway::cases(tway::values(7).named("size"), 1).list().at(0);
  EXPECT_EQ(testing::PrintToString(one), "size = 7; TWAY_REPLAY=" + one.key());
}

TEST(Adapter, GivesOneParameterForEachCase) {
  const testing::internal::ParamGenerator parameters =
      tway::gtest::parameters(tway::cases(kPairs, 2));
  int count = 0;
  for (const auto& one : parameters) count += std::get<0>(one.value()) == 3 ? 1 : 0;
  EXPECT_EQ(count, 2);
}

TEST(Adapter, ReportsOneFailureWithItsCause) {
  const auto test =
      tway::gtest::throwing([](std::tuple<int, bool> pair) { ASSERT_LT(std::get<0>(pair), 3); });
  EXPECT_NONFATAL_FAILURE(TWAY_CHECK(tway::run_cases(kPairs, 2, test)),
                          "the smallest cause:\n  size = 3\nthe value");
}

}  // namespace
