#include "cli/commands.hpp"
#include "cli/generation.hpp"
#include "cli/inputs.hpp"

namespace tway::cli {

Exit run_generate(const Arguments& arguments) {
  const LoadedModel job = load_job(arguments);
  search_and_write(arguments, job,
                   [&](const Options& options) { return generate(job.model, options); });
  return Exit::kDone;
}

}  // namespace tway::cli
