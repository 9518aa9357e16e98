// Characters and Unicode strings.
#include <utf8proc.h>

#include <array>

#include "testing/picks/spread.hpp"
#include "tway/arbitrary/collections.hpp"
#include "tway/arbitrary/scalars.hpp"

namespace tway {
namespace detail::picks {
namespace {

using namespace std::string_view_literals;

constexpr auto kLower = "abcdefghijklmnopqrstuvwxyz"sv;
constexpr auto kUpper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"sv;
constexpr auto kDigits = "0123456789"sv;
constexpr auto kSymbols = R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)"sv;
constexpr auto kWhitespace = " \t\n\v\f\r"sv;
constexpr auto kControls =
    "\1\2\3\4\5\6\a\b\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37\177"sv;
/// Each is a boundary class.
constexpr std::array kAsciiKinds{kLower, kUpper, kDigits, kSymbols, kWhitespace, "\0"sv, kControls};

std::string all_ascii() {
  std::string all;
  for (const std::string_view kind : kAsciiKinds) all += kind;
  return all;
}

/// A boundary class beyond ASCII. Each ASCII character weighs 1.
struct CodeRange {
  char32_t first;
  char32_t last;
  double weight;
};

/// The listed characters, then those of the ranges.
template <class Char>
class Alphabet {
 public:
  Alphabet(std::string listed, std::vector<CodeRange> ranges)
      : listed_(std::move(listed)), ranges_(std::move(ranges)), size_(listed_.size()) {
    if (listed_.empty()) refuse_definition("there are no characters to choose from");
    std::vector<Band> bands;
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (i == 0 || kind_of(listed_[i]) != kind_of(listed_[i - 1])) bands.push_back({0, 0});
      bands.back().weight = static_cast<double>(++bands.back().size);
    }
    for (const CodeRange& range : ranges_) {
      bands.push_back({.size = range.last - range.first + 1, .weight = range.weight});
      size_ += bands.back().size;
    }
    // In a short alphabet each character is a class, as in any choice.
    if (size_ > kDigits.size()) spread_ = banded(bands);
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  Char build(Picker& picker) const {
    std::uint64_t pick = picker.pick({.max = size_ - 1, .spread = spread_.get()});
    if (pick < listed_.size()) return static_cast<Char>(listed_[pick]);
    pick -= listed_.size();
    auto range = ranges_.begin();
    for (; pick > range->last - range->first; ++range) pick -= range->last - range->first + 1;
    return static_cast<Char>(range->first + pick);
  }

  void unpick(Char character, Unpicker& out) const {
    std::uint64_t pick = 0;
    for (const char listed : listed_) {
      if (static_cast<Char>(listed) == character) return out.put(pick);
      ++pick;
    }
    const auto code = static_cast<char32_t>(static_cast<std::make_unsigned_t<Char>>(character));
    for (const CodeRange& range : ranges_) {
      if (range.first <= code && code <= range.last) return out.put(pick + code - range.first);
      pick += range.last - range.first + 1;
    }
    out.refuse("not one of the characters allowed");
  }

 private:
  static auto kind_of(char character) {
    return std::ranges::find_if(kAsciiKinds, [&](std::string_view kind) {
      return kind.find(character) != std::string_view::npos;
    });
  }

  std::string listed_;
  std::vector<CodeRange> ranges_;
  std::uint64_t size_;
  std::shared_ptr<const Spread> spread_;
};

template <class Char>
Domain<Char> characters_of(std::string listed, std::vector<CodeRange> ranges = {}) {
  const auto all = std::make_shared<const Alphabet<Char>>(std::move(listed), std::move(ranges));
  return {Arbitrary<Char>([all](Picker& pick) { return all->build(pick); },
                          static_cast<double>(all->size())),
          [all](Char character, Unpicker& out) { all->unpick(character, out); }};
}

std::string to_utf8(const std::u32string& codes) {
  std::string text;
  for (const char32_t code : codes) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto count = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
    text.append(reinterpret_cast<const char*>(bytes.data()), count);
  }
  return text;
}

std::u32string from_utf8(std::string_view text, const Unpicker& out) {
  std::u32string codes;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto count = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                        std::ssize(text), &code);
    if (count < 0) out.refuse("not well-formed UTF-8");
    codes += static_cast<char32_t>(code);
    text.remove_prefix(count);
  }
  return codes;
}

}  // namespace
}  // namespace detail::picks

Domain<char> characters() { return characters(detail::picks::all_ascii()); }

Domain<char> characters(const std::function<bool(char)>& matches) {
  std::string all = detail::picks::all_ascii();
  std::erase_if(all, std::not_fn(matches));
  return characters(all);
}

Domain<char> characters(std::string_view alphabet) {
  std::string distinct;
  for (const char character : alphabet) {
    if (distinct.find(character) == std::string::npos) distinct += character;
  }
  return detail::picks::characters_of<char>(std::move(distinct));
}

Domain<char> letters() {
  return characters(std::string(detail::picks::kLower).append(detail::picks::kUpper));
}
Domain<char> digits() { return characters(detail::picks::kDigits); }
Domain<char> symbols() { return characters(detail::picks::kSymbols); }
Domain<char> whitespace() { return characters(detail::picks::kWhitespace); }

Domain<char16_t> utf16_units() {
  return detail::picks::characters_of<char16_t>(
      detail::picks::all_ascii(),
      {{0x80, 0xd7ff, 48}, {0xd800, 0xdbff, 32}, {0xdc00, 0xdfff, 32}, {0xe000, 0xffff, 16}});
}

Domain<char32_t> code_points() {
  return detail::picks::characters_of<char32_t>(
      detail::picks::all_ascii(),
      {{0x80, 0x7ff, 32}, {0x800, 0xd7ff, 16}, {0xe000, 0xffff, 8}, {0x10000, 0x10ffff, 16}});
}

Domain<std::string> strings(Length length) {
  const Domain<std::u32string> codes = strings(code_points(), length);
  return {codes.map(detail::picks::to_utf8), [codes](const std::string& text, Unpicker& out) {
            out.part(codes, detail::picks::from_utf8(text, out));
          }};
}

}  // namespace tway
