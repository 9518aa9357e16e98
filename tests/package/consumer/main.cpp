// A user's program, which knows tway only through its installed package.
#include <iostream>
#include <tway/factory.hpp>
#include <tway/generate.hpp>
#include <tway/verify.hpp>

int main() {
  const tway::Model model = tway::model_of_sizes({3, 3, 3, 3});
  const tway::Array rows = tway::generate(model).rows;
  int sum = 0;
  const auto product = [](int a, int b) { return a * b; };
  for (const int value :
       tway::cases(tway::combine(product, tway::values(1, 2), tway::values(3, 4)), 2))
    sum += value;
  try {
    tway::generate(model, {.effort = -1});
  } catch (const tway::Error&) {
    std::cout << rows.size() << ' ' << tway::verify(model, rows).ok() << ' ' << sum << '\n';
  }
}
