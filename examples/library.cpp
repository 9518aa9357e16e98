#include <iostream>
#include <tway/generate.hpp>

int main() {
  tway::Model model;
  model.parameters = {{.name = "os", .values = {"linux", "macos", "windows"}},
                      {.name = "compiler", .values = {"gcc", "clang", "msvc"}},
                      {.name = "build", .values = {"debug", "release"}}};
  // msvc needs windows
  model.constraints = {{.condition = implies(tway::is(1, 2), tway::is(0, 2))}};

  const tway::Result result = tway::generate(model, {.effort = 3});
  for (const tway::Row row : result.rows) {
    std::cout << model.parameters[0].values[row[0]] << '\n';  // a cell is a value's position
  }
}
