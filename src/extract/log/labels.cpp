#include "extract/log/labels.hpp"

namespace furlong {
namespace {

/// GitHub Actions and 'docker logs -t'; Ray; Open MPI's --tag-output.
const std::string unmistakable =
    R"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7,9}(?:Z|[+-]\d\d:?\d\d)(?: |$)|\([^()\n]*\bpid=\d+[^()\n]*\) |\[\w+,\d+\]<std(?:out|err)>:)";
/// 'srun --label' and 'ctest -V'; MPICH's -prepend-rank; the time stamps of 'ts' and Jenkins.
const std::string numbered =
    R"( *\d+:(?: |$)|\[\d\d?\] |)"
    R"(\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$))";

bool most_lines_match(const Pattern& label, std::string_view text) {
  static const Pattern line(R"(^.+)");
  const auto count = [&](const Pattern& pattern) {
    size_t found = 0;
    for (auto match = pattern.find(text); match; match = pattern.next(text, *match)) ++found;
    return found;
  };
  const size_t labelled = count(label);
  return labelled > 1 && 2 * labelled > count(line);
}

}  // namespace

const Pattern& line_label() {
  static const Pattern any("^(?:" + unmistakable + '|' + numbered + ')');
  return any;
}

bool has_labels(std::string_view text) {
  const Pattern& any = line_label();
  static const Pattern certain("^(?:" + unmistakable + ')');
  text = text.substr(0, size_t{1} << 18U);
  return any.occurs_in(text) && (certain.occurs_in(text) || most_lines_match(any, text));
}

size_t common_indent(std::string_view text) {
  size_t indent = text.npos;
  size_t lines = 0;
  for (size_t at = 0; at < text.size() && indent > 0;) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    indent = std::min(indent, line.find_first_not_of(" \t"));
    if (!trim(line).empty()) ++lines;
    at += line.size() + 1;
  }
  return lines > 1 && indent < 100 ? indent : 0;
}

std::string without_labels(std::string text, size_t indent) {
  if (indent > 0) return Pattern(fmt::format(R"(^[ \t]{{1,{}}})", indent)).replace_all(std::move(text), "");
  static const Pattern labels("^(?:" + unmistakable + ")*(?:" + unmistakable + '|' + numbered + ')');
  return labels.replace_all(std::move(text), "");
}

}  // namespace furlong
