#include "cli/html/page.hpp"

#include <fmt/format.h>

namespace tway::cli::html {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2530; background: #fff;
       max-width: 1180px; margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere }
h1 { font-size: 1.7em } h2, summary { font-size: 1.25em; font-weight: 600; margin-top: 1.4em }
summary { cursor: pointer } p { max-width: 62em }
.scroll { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums;
        overflow-wrap: normal }
th, td { padding: 3px 10px; text-align: right; border-bottom: 1px solid #e1e6eb }
th { vertical-align: bottom; border-bottom-color: #1c2530 } .text { text-align: left }
.figures { display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: flex-start }
figure { margin: 0; max-width: 100% } figcaption { font-weight: 600; margin: .4em 0 }
svg { max-width: 100%; height: auto; font-size: 12px } svg text { fill: #1c2530 }
.grid { stroke: #e1e6eb } .good { color: #17713c } .bad { color: #b3261e }
)";

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    safe += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return safe;
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                     escaped(title), kStyle, body);
}

std::string table(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  std::string markup = "<div class=\"scroll\"><table>\n";
  for (const char* tag = "th"; const std::vector<std::string>& row : rows) {
    markup += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      markup += fmt::format("<{0}{1}>{2}</{0}>", tag,
                            column < text_columns ? " class=\"text\"" : "", escaped(row[column]));
    }
    markup += "</tr>\n";
    tag = "td";
  }
  return markup + "</table></div>\n";
}

}  // namespace tway::cli::html
