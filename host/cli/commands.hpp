#pragma once

#include "cli/arguments.hpp"

namespace tway::cli {

Exit run_generate(const Arguments& arguments);
Exit run_shrink(const Arguments& arguments);
Exit run_verify(const Arguments& arguments);
Exit run_info(const Arguments& arguments);
Exit run_convert(const Arguments& arguments);

}  // namespace tway::cli
