// Prints strings over a to z, of length 0 to 5, that hold every combination of three choices.
#include <iostream>
#include <string>
#include <string_view>
#include <tway/factory.hpp>

namespace {

tway::Factory<std::string> strings(int longest) {
  auto empty = tway::just("");
  if (longest == 0) return empty;
  const auto letter = tway::values_in(std::string_view("abcdefghijklmnopqrstuvwxyz"));
  const auto prepend = [](char head, const std::string& tail) { return head + tail; };
  return tway::one_of(empty, tway::combine(prepend, letter, strings(longest - 1)));
}

}  // namespace

int main() {
  for (const std::string& text : tway::cases(strings(5), 3)) std::cout << text << '\n';
}
