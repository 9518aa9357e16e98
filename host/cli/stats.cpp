#include "cli/stats.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace tway::cli {
namespace {

struct StopWords {
  const char* key;
  const char* remark;
};

StopWords words_for(Result::Stop stop) {
  switch (stop) {
    case Result::Stop::kMinimal:
      return {.key = "minimal", .remark = ""};
    case Result::Stop::kWorkDone:
      return {.key = "work_done", .remark = ""};
    case Result::Stop::kOutOfTime:
      return {.key = "out_of_time", .remark = ""};
    case Result::Stop::kCancelled:
      return {.key = "cancelled", .remark = "; interrupted"};
    case Result::Stop::kOutOfMemory:
      return {.key = "out_of_memory", .remark = "; too little memory to shrink further"};
    case Result::Stop::kDeviceFailed:
      return {.key = "device_failed", .remark = "; this is the best array from before the fault"};
  }
  return {.key = "unknown", .remark = ""};
}

}  // namespace

std::string stats_json(const Result& result, double percent_covered) {
  const Stats& stats = result.stats;
  nlohmann::ordered_json json;
  json["rows"] = result.rows.size();
  json["lower_bound"] = stats.lower_bound;
  json["complete"] = result.complete;
  json["percent_covered"] = percent_covered;
  json["first_rows"] = stats.first_rows;
  json["first_seconds"] = stats.first_seconds;
  json["seconds"] = stats.seconds;
  json["moves"] = stats.moves;
  json["work"] = stats.work;
  json["checks"] = stats.checks;
  json["device"] = name_of(stats.device);
  json["stop"] = words_for(result.stop).key;
  return json.dump(2) + '\n';
}

std::string summary(const Result& result, double percent_covered) {
  const std::uint64_t bound = result.stats.lower_bound;
  std::string quality = fmt::format("lower bound {}", grouped(bound));
  if (!result.complete) {
    quality = fmt::format("{} covered, {}", percent_text(percent_covered), quality);
  } else if (result.stop == Result::Stop::kMinimal || result.rows.size() <= bound) {
    quality += ", proven minimal";
  }
  return fmt::format("{} ({}) in {}{}", counted(result.rows.size(), "row"), quality,
                     duration_text(result.stats.seconds), words_for(result.stop).remark);
}

}  // namespace tway::cli
