// A key is its kind's letter, then digits to base 64: the subject and the numbers, each in groups
// of five bits with the sixth set while more follow, and two check digits.
#include <fmt/format.h>

#include <cstdlib>

#include "tway/error.hpp"
#include "tway/testing/report.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace {

constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
constexpr std::string_view kKinds = "fpet";
constexpr std::string_view kAssignment = "TWAY_REPLAY=";
constexpr unsigned kMore = 32;

/// FNV-1a. Stored keys depend on it.
std::uint32_t hash_of(std::string_view text) {
  std::uint32_t hash = 2166136261;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
  return hash ^ (hash >> 16);
}

std::string check_digits(std::string_view body) {
  const std::uint32_t hash = hash_of(body);
  return {kDigits[hash % 64], kDigits[hash / 64 % 64]};
}

void append(std::uint64_t number, std::string& text) {
  for (; number >= kMore; number /= kMore) text += kDigits[kMore + number % kMore];
  text += kDigits[number];
}

}  // namespace

std::string to_string(const ReplayKey& key) {
  std::string text(1, static_cast<char>(key.kind));
  append(key.subject, text);
  for (const std::uint64_t number : key.numbers) append(number, text);
  return text + check_digits(text);
}

ReplayKey parse_replay_key(std::string_view text) {
  const auto refusal = [given = text] {
    return Error(Error::Kind::kBadInput,
                 fmt::format("{} is not a replay key; was all of it copied?", show_text(given)));
  };
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  if (text.starts_with(kAssignment)) text.remove_prefix(kAssignment.size());
  const std::string_view body = text.substr(0, std::max<std::size_t>(text.size(), 2) - 2);
  if (body.size() < 2 || !text.ends_with(check_digits(body)) ||
      kKinds.find(body.front()) == std::string_view::npos) {
    throw refusal();
  }
  std::vector<std::uint64_t> numbers;
  int shift = 0;
  for (const char c : body.substr(1)) {
    const std::uint64_t digit = kDigits.find(c);
    if (digit == std::string_view::npos || shift >= 64) throw refusal();
    if (shift == 0) numbers.push_back(0);
    numbers.back() |= digit % kMore << shift;
    shift = digit >= kMore ? shift + 5 : 0;
  }
  if (shift != 0) throw refusal();
  return {.kind = static_cast<ReplayKey::Kind>(body.front()),
          .subject = static_cast<std::uint16_t>(numbers.front()),
          .numbers = {numbers.begin() + 1, numbers.end()}};
}

std::uint16_t subject_of(std::string_view name, const std::source_location& where) {
  const std::string_view path = where.file_name();
  const std::string place = fmt::format("{}:{}", path.substr(path.rfind('/') + 1), where.line());
  return hash_of(name.empty() ? place : name) % (kMore * kMore * kMore);
}

std::optional<ReplayKey> key_to_replay(ReplayKey::Kind kind, std::uint16_t subject,
                                       std::string_view given) {
  if (!given.empty()) {
    ReplayKey key = parse_replay_key(given);
    if (key.kind == kind) return key;
    throw Error(Error::Kind::kBadInput,
                fmt::format("the replay key {} is for another kind of test", show_text(given)));
  }
  const char* const variable = std::getenv("TWAY_REPLAY");
  if (variable == nullptr || *variable == '\0') return std::nullopt;
  ReplayKey key = parse_replay_key(variable);
  if (key.kind != kind || key.subject != subject) return std::nullopt;
  return key;
}

}  // namespace tway
