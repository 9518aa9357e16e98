// A program whose tests use the standard streams in every way, for the detached runner's test.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <tway/test_tree.hpp>

namespace {

const auto kRoot = tway::TestSuite::global().given("noisy", [](tway::Checks& then) {
  std::cout << "noise from cout" << std::flush;
  std::puts("noise from puts");
  // NOLINTNEXTLINE(bugprone-command-processor)
  then("the child's status", std::system("echo noise from a child; cat")).eq(0);
  then("the input", std::getchar()).eq(EOF);
});

}  // namespace

int main(int argc, char** argv) {
  std::cout << "noise before\n";
  const int status = tway::TestSuite::global().main(argc, argv);
  std::cout << "noise after\n";
  return status;
}
