#include <catch2/catch_test_macros.hpp>
#include <map>
#include <memory>
#include <optional>

#include "tway/error.hpp"
#include "tway/testing/report.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace {

enum Small : std::uint8_t { kSeven = 7 };

TEST_CASE("values of the usual types are shown") {
  CHECK(show(std::map<int, std::string>{{1, "a\n"}}) == R"([(1, "a\n")])");
  CHECK(show(std::tuple(0.1, true, std::optional<int>(), std::make_unique<char>('x'), kSeven)) ==
        R"((0.1, true, none, "x", 7))");
}

TEST_CASE("a replay key reads back, unless it is mistyped or cut short") {
  const ReplayKey key{.subject = 999, .numbers = {1, ~std::uint64_t{0}, 33}};
  CHECK(to_string(key) == "fDv1____________fx1gy");
  CHECK(parse_replay_key(" TWAY_REPLAY=fDv1____________fx1gy\n") == key);
  for (const char* wrong : {"fDv2____________fx1gy", "fDv1____________fx1g", "f", ""})
    CHECK_THROWS_AS(parse_replay_key(wrong), Error);
}

}  // namespace
}  // namespace tway
