// The GoogleTest examples of docs/factories.md.
// [gtest]
#include <tway/gtest.hpp>

using Shift = std::tuple<unsigned, int>;
const auto kShifts =
    tway::combine(tway::values(0U, 1U, 255U).named("bits"), tway::values(0, 8, 24).named("by"));

class Shifting : public testing::TestWithParam<tway::Case<Shift>> {};
INSTANTIATE_TEST_SUITE_P(Pairs, Shifting, tway::gtest::parameters(tway::cases(kShifts, 2)));

TEST_P(Shifting, CanBeUndone) {
  const auto [bits, by] = GetParam().value();
  EXPECT_EQ(bits << by >> by, bits);
}

TEST(Shifts, NeverShrink) {
  const auto test = [](Shift shift) {
    const auto [bits, by] = shift;
    EXPECT_GE(bits << by, bits);
  };
  TWAY_CHECK(tway::run_cases(kShifts, 2, tway::gtest::throwing(test)));
}
// [/gtest]
