// A handler that checks the constraints as they are written, each once its cells are all fixed.
// It cannot see that a partial row leads nowhere, so it suits models without implied constraints.
//
//   tway compare MODEL --plugin build/examples/libown_handler.so --handlers verify,direct
#include <algorithm>
#include <tway/methods.hpp>

namespace {

class Direct : public tway::Handler {
 public:
  void pre(tway::Run& run) override { model_ = &run.model(); }

  bool is_valid(tway::Row row) override {
    const auto is_unfixed = [&](tway::Column column) { return row[column] == tway::kUnset; };
    return std::ranges::all_of(model_->constraints, [&](const tway::Constraint& constraint) {
      return std::ranges::any_of(columns_of(constraint.condition), is_unfixed) ||
             holds(constraint.condition, row);
    });
  }

 private:
  const tway::Model* model_ = nullptr;
};

}  // namespace

void tway_register(tway::Registry& registry) {
  registry.add_handler("direct", [](tway::Settings&) { return std::make_unique<Direct>(); });
}
