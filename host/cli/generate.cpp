#include "cli/commands.hpp"
#include "cli/generation.hpp"
#include "cli/inputs.hpp"

namespace tway::cli {

Exit run_generate(const Arguments& arguments) {
  search_and_write(arguments, load_job(arguments), {});
  return Exit::kDone;
}

}  // namespace tway::cli
