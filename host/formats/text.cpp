#include "formats/text.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <simdutf.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <limits>
#include <memory>
#include <system_error>
#include <utility>

namespace tway {
namespace formats {
namespace {

/// One more than a count of lines or characters, as far as an int goes.
int place_after(std::ptrdiff_t count) {
  return static_cast<int>(std::min<std::ptrdiff_t>(count + 1, std::numeric_limits<int>::max()));
}

constexpr bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

std::string from_utf16(std::string_view bytes, bool little_endian, const std::string& name) {
  std::u16string units(bytes.size() / 2, u'\0');
  std::memcpy(units.data(), bytes.data(), units.size() * 2);
  std::string text(units.size() * 3, '\0');
  const simdutf::result result =
      little_endian
          ? simdutf::convert_utf16le_to_utf8_with_errors(units.data(), units.size(), text.data())
          : simdutf::convert_utf16be_to_utf8_with_errors(units.data(), units.size(), text.data());
  if (result.error != simdutf::SUCCESS || bytes.size() % 2 != 0) {
    throw Error(Error::Kind::kBadInput, "the file starts as UTF-16 but is damaged", {.file = name});
  }
  text.resize(result.count);
  return text;
}

bool is_utf8_text(std::string_view bytes) {
  return simdutf::validate_utf8(bytes.data(), bytes.size()) &&
         bytes.find('\0') == std::string_view::npos;
}

std::string from_encoding(std::string bytes, const std::string& encoding, const std::string& name) {
  constexpr std::size_t kMostBytesForOne = 4;
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("unknown encoding '{}'; 'iconv --list' names them all", encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  std::string text(bytes.size() * kMostBytesForOne, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  text.resize(text.size() - room);
  if (unread == 0) return text;
  throw Error(Error::Kind::kBadInput, fmt::format("this is not {} text", encoding),
              {.file = name, .line = place_after(std::ranges::count(text, '\n'))});
}

// CR CR LF is one line end: converting a file to Windows line ends twice leaves it behind.
void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    if (text[at] != '\r') {
      text[kept++] = text[at++];
      continue;
    }
    const std::size_t after = std::min(text.find_first_not_of('\r', at), text.size());
    if (text[after] == '\n') at = after;
    for (; at < after; ++at) text[kept++] = '\n';
  }
  text.resize(kept);
}

[[noreturn]] void fail_to_read(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(Error::Kind::kBadInput, fmt::format("cannot read '{}': {}", name, cause));
}

Source read_to_end(std::FILE* file, const std::string& name, const std::string& encoding,
                   std::size_t max_gibibytes) {
  constexpr std::size_t kBlock = 1 << 16;
  Source source{.bytes = {}, .name = name, .encoding = encoding};
  for (std::size_t got = kBlock; got == kBlock;) {
    const std::size_t size = source.bytes.size();
    if (size >= max_gibibytes << 30) {
      throw Error(Error::Kind::kTooLarge,
                  fmt::format("this file must be under {} GiB", max_gibibytes), {.file = name});
    }
    source.bytes.resize(size + kBlock);
    got = std::fread(&source.bytes[size], 1, kBlock, file);
    source.bytes.resize(size + got);
  }
  if (std::ferror(file) != 0) fail_to_read(name);
  return source;
}

}  // namespace

Text::Text(Source source) : content_(std::move(source.bytes)), name_(std::move(source.name)) {
  const simdutf::encoding_type mark = simdutf::BOM::check_bom(content_.data(), content_.size());
  if (mark == simdutf::UTF8 || mark == simdutf::UTF16_LE || mark == simdutf::UTF16_BE) {
    content_.erase(0, simdutf::BOM::bom_byte_size(mark));
    if (mark != simdutf::UTF8) content_ = from_utf16(content_, mark == simdutf::UTF16_LE, name_);
  } else if (!source.encoding.empty() && !is_utf8_text(content_)) {
    content_ = from_encoding(std::move(content_), source.encoding, name_);
  }
  unify_line_ends(content_);
  const simdutf::result valid =
      simdutf::validate_utf8_with_errors(content_.data(), content_.size());
  const std::size_t end_of_text = std::min(valid.count, content_.find('\0'));
  if (end_of_text < content_.size()) {
    fail(end_of_text,
         fmt::format("expected UTF-8 text, found the byte 0x{:02X}; save the file as UTF-8, or "
                     "name its encoding, as in --encoding windows-1252",
                     static_cast<unsigned char>(content_[end_of_text])));
  }
}

Location Text::locate(std::size_t offset) const {
  const std::string_view before = view().substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {.file = name_,
          .line = place_after(std::ranges::count(before, '\n')),
          .column = place_after(std::ranges::count_if(line, starts_character))};
}

void Text::fail(std::size_t offset, const std::string& message, Error::Kind kind) const {
  throw Error(kind, message, locate(offset));
}

LineIndex::LineIndex(const Text& text) : text_(text), starts_(1) {
  for (std::size_t at = 0; at < text.view().size(); ++at) {
    if (text.view()[at] == '\n') starts_.push_back(at + 1);
  }
}

Location LineIndex::locate(std::size_t offset) const {
  const auto line = std::ranges::upper_bound(starts_, offset) - starts_.begin();
  // Going on from the last answer keeps a file that is one long line quick.
  if (last_offset_ > offset || last_offset_ < starts_[line - 1]) {
    last_offset_ = starts_[line - 1];
    last_column_ = 1;
  }
  const std::string_view between = text_.view().substr(last_offset_, offset - last_offset_);
  last_column_ = place_after(last_column_ - 1 + std::ranges::count_if(between, starts_character));
  last_offset_ = offset;
  return {.file = text_.name(), .line = place_after(line - 1), .column = last_column_};
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string ascii_lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string extension_of(const std::string& path) {
  return ascii_lowercase(std::filesystem::path(path).extension().string());
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::size_t length = std::min(text.size(), kLongest);
  while (length < text.size() && !starts_character(text[length])) ++length;
  return fmt::format("{:?}{}", text.substr(0, length), length < text.size() ? "..." : "");
}

}  // namespace formats

bool needs_encoding(const Source& source) {
  return simdutf::BOM::check_bom(source.bytes.data(), source.bytes.size()) ==
             simdutf::unspecified &&
         !formats::is_utf8_text(source.bytes);
}

Source read_source(const std::string& path, const std::string& encoding,
                   std::size_t max_gibibytes) {
  if (path == "-") return formats::read_to_end(stdin, "<stdin>", encoding, max_gibibytes);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) formats::fail_to_read(path);
  return formats::read_to_end(file.get(), path, encoding, max_gibibytes);
}

}  // namespace tway
