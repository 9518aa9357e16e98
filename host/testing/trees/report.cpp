#include "tway/test_tree/report.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "testing/trees/text.hpp"

namespace tway {
namespace {

using Kind = TestEvent::Kind;
using Status = TestRecord::Status;
using detail::trees::printable;

/// Calls `visit` with each character's bytes and code point, which is negative for a stray byte.
template <class Visit>
void for_characters(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = -1;
    const auto size = std::max<utf8proc_ssize_t>(
        1, utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                            std::ssize(text), &code));
    visit(text.substr(0, size), code);
    text.remove_prefix(size);
  }
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for_characters(text, [&](std::string_view, int code) { width += utf8proc_charwidth(code); });
  return width;
}

/// An identifier becomes lower-case words. A name with a space in it is words already.
std::string words_of(const std::string& name) {
  if (name.find(' ') != std::string::npos) return name;
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool starts_word = is_upper(c) && i > 0 && name[i - 1] != '_' &&
                             (!is_upper(name[i - 1]) || is_lower(name[i + 1]));
    if (starts_word) words += ' ';
    words += c == '_' ? ' ' : static_cast<char>(is_upper(c) ? c - 'A' + 'a' : c);
  }
  return words;
}

std::string time_of(std::chrono::nanoseconds elapsed) {
  auto amount = static_cast<double>(elapsed.count());
  for (const char* unit : {"ns", "μs", "ms"}) {
    if (amount < 9.9995) return fmt::format("{:.3f}{}", amount, unit);
    amount /= 1000;
  }
  return fmt::format("{:.{}f}s", amount, amount < 999 ? 3 : 0);
}

std::string list_of(const std::vector<Shown>& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ", name, name.empty() ? "" : "=", value);
  return text;
}

using Table = std::vector<std::vector<std::string>>;

/// The names, then the rows. Cells go by name, as the cases of a factory differ in their columns.
Table table_of(const std::vector<const TestEvent*>& rows) {
  Table table(1 + rows.size());
  std::vector<std::string>& names = table[0];
  for (std::size_t r = 0; r < rows.size(); ++r) {
    std::vector<std::string>& cells = table[1 + r];
    for (const Shown& cell : rows[r]->cells) {
      const std::string name = printable(cell.name);
      std::size_t c = 0;
      while (c < names.size() && (names[c] != name || (c < cells.size() && !cells[c].empty()))) ++c;
      if (c == names.size()) names.push_back(name);
      cells.resize(std::max(cells.size(), c + 1));
      cells[c] = printable(cell.value);
    }
  }
  return table;
}

class Lines {
 public:
  Lines(int depth, bool times) : indent_(2 * depth), times_(times) {}

  void add(char status, std::string_view time, int indent, std::string_view text) {
    text_ += fmt::format("{}|{:>8}|{:{}}{}\n", status, times_ ? time : "", "", indent_ + indent,
                         printable(text));
  }

  void add_table(const std::vector<const TestEvent*>& rows) {
    if (rows.empty()) return;
    const Table table = table_of(rows);
    std::vector<std::size_t> widths(table[0].size());
    for (const auto& cells : table) {
      for (std::size_t c = 0; c < cells.size(); ++c)
        widths[c] = std::max(widths[c], width_of(cells[c]));
    }
    for (std::size_t r = 0; r < table.size(); ++r) {
      std::string line;
      for (std::size_t c = 0; c < table[r].size(); ++c)
        line += std::string(2 + widths[c] - width_of(table[r][c]), ' ') + table[r][c];
      if (r > 0) {
        add(rows[r - 1]->passed ? ' ' : '!', "-", 2, line);
      } else if (line.find_first_not_of(' ') != std::string::npos) {
        add(' ', "", 2, line);
      }
    }
  }

  std::string take() { return std::move(text_); }

 private:
  int indent_;
  bool times_;
  std::string text_;
};

std::string line_of(const TestEvent& failure) {
  std::string line =
      fmt::format("{}:{}: {}", failure.where.file_name(), failure.where.line(), failure.text);
  if (failure.kind == Kind::kRow)
    line += fmt::format(", row {} ({})", failure.row, list_of(failure.cells));
  if (failure.rerun > 0) line += fmt::format(", on re-run {}", failure.rerun);
  if (!failure.detail.empty()) line += ": " + failure.detail;
  return printable(line, "\n\t");
}

void add_outline(const TestTree& tree, int depth, std::string& text) {
  text += std::string(2 * depth, ' ') + printable(tree.test->name);
  const auto& parameters = tree.test->parameters;
  if (parameters.size() > 1) text += fmt::format(" ({} parameters)", parameters.size());
  for (const std::string& tag : tree.test->tags) text += " [" + printable(tag) + ']';
  text += '\n';
  for (const TestTree& child : tree.children) add_outline(child, depth + 1, text);
}

}  // namespace

std::string detail::trees::printable(std::string_view text, std::string_view keep) {
  std::string safe;
  for_characters(text, [&](std::string_view bytes, int code) {
    const bool is_odd = code < 0x20 || (code >= 0x7f && code < 0xa0) || (code | 1) == 0xffff;
    if (!is_odd || keep.find(bytes) != std::string_view::npos) {
      safe += bytes;
    } else {
      for (const char byte : bytes)
        safe += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    }
  });
  return safe;
}

const char* detail::trees::name_of(Status status) {
  if (status == Status::kSkipped) return "skipped";
  return status == Status::kPassed ? "passed" : "failed";
}

std::string detail::trees::title_of(const TestStep& step) {
  return printable(step.test->name +
                   (step.values().empty() ? "" : " (" + list_of(step.values()) + ')'));
}

std::string tree_outline(const TestTree& tree) {
  std::string text;
  add_outline(tree, 0, text);
  return text;
}

std::string tree_report(const TestRecord& test, bool times) {
  const TestStep& step = test.step;
  const TestEvent& end = test.events.back();
  Lines lines(step.depth, times);
  const char unless_skipped = end.thrown ? '!' : ' ';
  lines.add(end.kind == Kind::kSkipped ? '?' : unless_skipped, time_of(end.elapsed), 0,
            (step.depth == 0 ? "Given " : "When ") + words_of(step.test->name));
  if (!step.values().empty()) lines.add(' ', "", 0, "With " + list_of(step.values()));
  const char* opening = "Then ";
  std::vector<const TestEvent*> rows;
  for (const TestEvent& event : test.events) {
    if (event.kind == Kind::kRow) rows.push_back(&event);
    if (event.kind != Kind::kCheck && event.kind != Kind::kMatrixEnded) continue;
    lines.add(event.passed ? ' ' : '!', "-", 2, std::exchange(opening, "And ") + event.text);
    if (event.kind == Kind::kMatrixEnded) lines.add_table(std::exchange(rows, {}));
  }
  return lines.take();
}

std::string tree_report(const TreeResult& result, bool times) {
  std::string text;
  for (const TestRecord& test : result.tests) text += tree_report(test, times);
  return text;
}

Failure tree_failure(const TestRecord& test) {
  Failure failure{.message = "failed: " + test.path, .key = test.key};
  for (const TestEvent& event : test.failures) {
    failure.notes.push_back("  " + line_of(event));
    if (!failure.thrown) failure.thrown = event.thrown;
  }
  return failure;
}

std::string tree_summary(std::span<const TreeResult> results) {
  std::string text;
  for (const TreeResult& result : results) {
    for (const TestRecord& test : result.tests) {
      if (test.status == Status::kFailed) text += to_string(tree_failure(test)) + "\n\n";
      if (test.status == Status::kSkipped)
        text += fmt::format("skipped: {}\n  {}\n\n", test.path, printable(test.events.back().text));
    }
  }
  for (const Status status : {Status::kPassed, Status::kFailed, Status::kSkipped}) {
    std::size_t count = 0;
    for (const TreeResult& result : results) count += result.count(status);
    text += fmt::format("{} {}{}", count, detail::trees::name_of(status),
                        status == Status::kSkipped ? "\n" : ", ");
  }
  return text;
}

}  // namespace tway
