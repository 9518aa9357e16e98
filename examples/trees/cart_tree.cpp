// A shopping cart under a test tree. Try --list, --help, or a part of a test's name.
#include <algorithm>
#include <string>
#include <tway/factory.hpp>
#include <tway/test_tree.hpp>
#include <vector>

namespace {

struct Cart {
  int items = 0;
  std::vector<int> coupons{};

  [[nodiscard]] int total() const {
    int sum = 5 * items;
    for (const int coupon : coupons) sum -= coupon;
    return std::max(sum, 0);
  }
};

// [custom]
auto contains(int item) {
  return [item](const auto& list) {
    return list.report(list.name() + " contains " + tway::show(item),
                       std::ranges::count(list.value(), item) > 0);
  };
}
// [/custom]

// [environments]
struct Warehouse {
  int stock = 10;
};

struct Courier {
  using Base = Warehouse;
  Warehouse warehouse;
  int parcels = 0;
};
// [/environments]

void add_shipping(tway::TestSuite& suite) {
  // [shipping]
  suite
      .given("an order is picked",
             [](tway::Checks&, Warehouse& warehouse) {
               warehouse.stock -= 2;
               return Cart{.items = 2};
             })
      .cloneable()
      .when("it is shipped",
            [](tway::Checks& then, const Cart& cart, Courier& courier) {
              courier.parcels += cart.items;
              then("goods", courier.warehouse.stock + courier.parcels).eq(10);
            })
      .tag("shipping");
  // [/shipping]
}

void add_prices(tway::TestSuite& suite) {
  // [matrix]
  suite.given("a price list", [](tway::Checks& then) {
    const auto carts =
        tway::combine([](int items, int first, int second) { return Cart{items, {first, second}}; },
                      tway::values(0, 1, 9).named("items"), tway::values(0, 7).named("first"),
                      tway::values(0, 50).named("second"));
    then.matrix("no total is negative", tway::cases(carts, 2),
                [](const Cart& cart) { return cart.total() >= 0; });
  });
  // [/matrix]
}

}  // namespace

int main(int argc, char** argv) {
  // [first]
  tway::TestSuite suite;
  const auto filled = suite.given("a cart is filled", tway::test_rows("items", {2, 3}),
                                  [](tway::Checks& then, int items) {
                                    Cart cart{.items = items};
                                    then("total", cart.total()).eq(5 * items);
                                    return cart;
                                  });
  filled.when("a coupon is applied", [](tway::Checks& then, Cart cart) {
    cart.coupons.push_back(2);
    then("total", cart.total()).eq(5 * cart.items - 2);
    then("coupons", cart.coupons).meets(contains(2));
  });
  filled.when("it is emptied", [](tway::Checks& then, Cart cart) {
    cart.items = 0;
    then.that("no coupon is left", cart.coupons.empty());
  });
  // [/first]
  add_shipping(suite);
  add_prices(suite);
  return suite.main(argc, argv);
}
