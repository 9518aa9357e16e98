#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/generation.hpp"
#include "cli/inputs.hpp"
#include "tway/verify.hpp"

namespace tway::cli {
namespace {

void warn_of_invalid_rows(const Model& model, const ArrayFile& input) {
  const std::vector<InvalidRow> invalid = find_invalid_rows(model, input.rows);
  for (std::size_t i = 0; i < invalid.size() && i < kMostListed; ++i) {
    warn(fmt::format("{}: this row is left out: it {}",
                     to_string(input.location_of(invalid[i].row)), invalid[i].reason));
  }
  if (invalid.size() > kMostListed) {
    warn(fmt::format("{} are left out in all", counted(invalid.size(), "invalid row")));
  }
}

}  // namespace

Exit run_shrink(const Arguments& arguments) {
  const LoadedModel job = load_job(arguments);
  const ArrayFile input = load_array(job.model, arguments.array, arguments.encoding);
  warn_of_invalid_rows(job.model, input);
  search_and_write(arguments, job, input.rows);
  return Exit::kDone;
}

}  // namespace tway::cli
