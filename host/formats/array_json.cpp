// Arrays in JSON are read as a stream of events, so millions of rows need no tree.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/array_readers.hpp"

namespace tway::formats {
namespace {

/// An iterator that shares its position, since the library does not say where an event is.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

class JsonRows final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonRows(RowCollector& rows)
      : rows_(rows), text_(rows.text().view()), lines_(rows.text()), at_(text_.data()) {}

  void read() {
    const char* end = text_.data() + text_.size();
    while (!trimmed({at_, end}).empty()) {
      nlohmann::json::sax_parse(Cursor{&at_}, Cursor{&end}, this,
                                nlohmann::json::input_format_t::json, false);
    }
  }

  bool null() override { return cell(std::nullopt); }
  bool boolean(bool value) override { return cell(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return cell(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return cell(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return cell(text); }
  bool string(string_t& text) override { return cell(text); }
  bool binary(binary_t& /*bytes*/) override { fail(); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open('{'); }
  bool start_array(std::size_t /*size*/) override { return open('['); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    const std::size_t cause = message.find(" - ");
    rows_.text().fail(offset(), fmt::format("malformed JSON: {}", cause == std::string_view::npos
                                                                      ? message
                                                                      : message.substr(cause + 3)));
  }

 private:
  [[nodiscard]] std::size_t offset() const { return at_ - text_.data() - 1; }
  [[nodiscard]] bool at_row() const { return open_ == "{" || open_ == "[{" || open_ == "[["; }
  [[nodiscard]] bool at_pair() const { return open_ == "[[{"; }

  [[noreturn]] void fail() const {
    rows_.text().fail(offset(), R"(expected rows such as {"Size": "large", "Count": "2"})");
  }

  bool open(char bracket) {
    open_ += bracket;
    if (at_row()) row_line_ = lines_.locate(offset()).line;
    if (open_ != "[" && !at_row() && !at_pair()) fail();
    pair_name_.reset();
    pair_value_.reset();
    return true;
  }

  bool close() {
    if (at_row()) rows_.end_row(row_line_);
    if (at_pair()) {
      if (!pair_name_) fail();
      rows_.set_named(*pair_name_, pair_value_, offset());
    }
    open_.pop_back();
    return true;
  }

  bool cell(std::optional<std::string_view> text) {
    if (!open_.ends_with('{')) fail();
    if (at_row()) {
      rows_.set_named(key_, text, offset());
    } else if (key_ == "key" || key_ == "value") {
      (key_ == "key" ? pair_name_ : pair_value_) = text;
    } else {
      fail();
    }
    return true;
  }

  RowCollector& rows_;
  std::string_view text_;
  LineIndex lines_;
  const char* at_;
  std::string open_;  // the brackets around this place
  std::string key_;
  std::optional<std::string> pair_name_, pair_value_;
  int row_line_ = 0;
};

}  // namespace

// A table may start with a bracket too, as in "[a],b", so the second mark decides.
bool read_json_rows(RowCollector& rows) {
  const std::string_view text = trimmed(rows.text().view());
  if (text.size() < 2) return false;
  const char second = trimmed(text.substr(1)).front();
  const bool is_list = text.front() == '[' && (second == '{' || second == '[' || second == ']');
  if (!is_list && !(text.front() == '{' && second == '"')) return false;
  JsonRows(rows).read();
  return true;
}

}  // namespace tway::formats
