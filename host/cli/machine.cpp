#include "cli/machine.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>

#include <cstdlib>
#include <filesystem>

#include "formats/text.hpp"

namespace tway::cli {

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

std::vector<std::string> visible_gpus() {
  std::vector<std::string> gpus;
  if (const char* const chosen = std::getenv("CUDA_VISIBLE_DEVICES")) {
    for (const std::string_view gpu : formats::split(chosen, ",")) {
      if (gpu.empty() || gpu.starts_with('-')) break;
      gpus.emplace_back(gpu);
    }
    return gpus;
  }
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") && formats::consists_of(name.substr(6), formats::kDigits))
      gpus.push_back(std::to_string(gpus.size()));
  }
  return gpus;
}

void* load_function(const std::string& library, const char* name, const char* what) {
  void* const handle = ::dlopen(library.c_str(), RTLD_NOW);
  void* const function = handle == nullptr ? nullptr : ::dlsym(handle, name);
  if (function != nullptr) return function;
  throw Error(Error::Kind::kBadInput, fmt::format("cannot load {}: {}", what, ::dlerror()));
}

}  // namespace tway::cli
