// [readme]
#include <iostream>
#include <tway/factory.hpp>

int main() {
  using tway::values;
  const auto body = tway::one_of(tway::just(""), values("{}", "[1, 2]", "not json"));
  const auto requests =
      tway::combine(values("GET", "PUT", "POST"), values(80, 443, 8080), body, values(false, true));
  for (const auto& [method, port, text, gzip] : tway::cases(requests, 2))  // 12 of the 72
    std::cout << method << ' ' << port << ' ' << gzip << ' ' << text << '\n';
}
// [/readme]
