// What this process may use of the machine, and code that it loads while it runs.
#pragma once

#include <string>
#include <vector>

namespace tway::cli {

int usable_cores();

/// As CUDA_VISIBLE_DEVICES would name them. This does not start CUDA, which a forked process could
/// then not use.
std::vector<std::string> visible_gpus();

/// The library stays loaded. Throws `Error`, which calls it `what`.
void* load_function(const std::string& library, const char* name, const char* what);

}  // namespace tway::cli
