// Finds a planted fault in a run-length coder, and exits with status 1. It prints the shrunk case
// and a line TWAY_REPLAY=KEY; with that variable set, it runs that case alone.
#include <iostream>
#include <string>
#include <tway/property.hpp>
#include <vector>

namespace {

struct Repeat {
  char letter;
  int count;
};

std::vector<Repeat> encode(const std::string& text, int longest_run) {
  std::vector<Repeat> runs;
  for (const char letter : text) {
    if (runs.empty() || runs.back().letter != letter) {
      runs.push_back({letter, 1});
    } else if (runs.back().count < longest_run) {
      ++runs.back().count;
    } else {
      runs.push_back({letter, 0});  // the fault: the letter that starts the new run is not counted
    }
  }
  return runs;
}

std::string decode(const std::vector<Repeat>& runs) {
  std::string text;
  for (const auto [letter, count] : runs) text.append(count, letter);
  return text;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  const auto inputs =
      tway::combine(tway::strings(tway::characters("abc"), {.max = 40}).named("text"),
                    tway::integers(2, 255).named("longest run"));
  int calls = 0;
  int status = 0;
  try {
    tway::check(inputs, [&](const std::string& text, int longest_run) {
      ++calls;
      const std::string decoded = decode(encode(text, longest_run));
      if (decoded != text) throw std::runtime_error("it decodes to " + tway::show(decoded));
    });
  } catch (const tway::TestFailure& failure) {
    std::cout << failure.what() << '\n';
    status = 1;
  } catch (const tway::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  std::cout << "calls of the test: " << calls << '\n';
  return status;
}
