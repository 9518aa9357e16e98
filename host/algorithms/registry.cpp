#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "algorithms/built_in.hpp"
#include "formats/text.hpp"

namespace tway {
namespace {

template <class Maker>
using Makers = std::vector<std::pair<std::string, Maker>>;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

template <class Maker>
std::vector<std::string> names_in(const Makers<Maker>& makers) {
  std::vector<std::string> names;
  for (const auto& entry : makers) names.push_back(entry.first);
  return names;
}

template <class Maker>
void add(Makers<Maker>& makers, const std::string& name, Maker make) {
  if (!formats::consists_of(name, "abcdefghijklmnopqrstuvwxyz0123456789_"))
    refuse(
        fmt::format("the name {} is not lower-case letters, digits and _", formats::excerpt(name)));
  if (name == kEngineName || std::ranges::count(names_in(makers), name) != 0)
    refuse(fmt::format("the name '{}' is taken", name));
  makers.emplace_back(name, std::move(make));
}

template <class Maker>
auto make_named(const Makers<Maker>& makers, std::string_view specification, const char* kind) {
  Settings settings(specification);
  for (const auto& [name, make] : makers) {
    if (name != settings.owner()) continue;
    auto made = make(settings);
    settings.refuse_unknown();
    return made;
  }
  refuse(fmt::format("there is no {} {}; there are {}", kind, formats::excerpt(settings.owner()),
                     fmt::join(names_in(makers), ", ")));
}

}  // namespace

Settings::Settings(std::string_view specification) {
  const std::string lower = formats::ascii_lowercase(specification);
  const std::vector<std::string_view> parts = formats::split(lower, ":");
  owner_ = formats::trimmed(parts.front());
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::vector<std::string_view> sides = formats::split(part, "=");
    const std::string_view digits = formats::trimmed(sides.back());
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (sides.size() != 2 || error != std::errc{} || end != digits.data() + digits.size())
      refuse(fmt::format("{}: expected NAME=NUMBER, found {}", owner_, formats::excerpt(part)));
    given_[std::string(formats::trimmed(sides.front()))] = number;
  }
}

double Settings::number(const std::string& name, double fallback, double least, double most) {
  known_.push_back(name);
  const auto found = given_.find(name);
  if (found == given_.end()) return fallback;
  if (found->second >= least && found->second <= most) return found->second;
  refuse(fmt::format("{}: {} must be from {} to {}", owner_, name, least, most));
}

int Settings::whole_number(const std::string& name, int fallback, int least, int most) {
  const double given = number(name, fallback, least, most);
  if (given != std::floor(given)) refuse(fmt::format("{}: {} must be whole", owner_, name));
  return static_cast<int>(given);
}

void Settings::refuse_unknown() const {
  for (const auto& [name, number] : given_) {
    if (std::ranges::count(known_, name) != 0) continue;
    refuse(fmt::format("{} has no setting {}; it has {}", owner_, formats::excerpt(name),
                       known_.empty() ? "none" : fmt::to_string(fmt::join(known_, ", "))));
  }
}

Registry::Registry()
    : algorithms_{{"aetg", make_aetg}, {"dda", make_dda}, {"ipo", make_ipo},
                  {"pso", make_pso},   {"sa", make_sa},   {"ts", make_ts}},
      handlers_{{"verify", make_verify},
                {"solver", make_solver},
                {"tolerate", make_tolerate},
                {"replace", make_replace}} {}

void Registry::add_algorithm(const std::string& name, AlgorithmMaker make) {
  add(algorithms_, name, std::move(make));
}

void Registry::add_handler(const std::string& name, HandlerMaker make) {
  add(handlers_, name, std::move(make));
}

std::vector<std::string> Registry::algorithms() const { return names_in(algorithms_); }

std::vector<std::string> Registry::handlers() const { return names_in(handlers_); }

Method Registry::make(std::string_view algorithm, std::string_view handler) const {
  return {.algorithm = make_named(algorithms_, algorithm, "algorithm"),
          .handler = make_named(handlers_, handler, "handler")};
}

}  // namespace tway
