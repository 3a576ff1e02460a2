#include "extract/log/labels.hpp"

#include "extract/log/pattern.hpp"

namespace furlong {
namespace {

/// GitHub Actions and 'docker logs -t'; Ray; Open MPI's --tag-output.
const std::string unmistakable =
    R"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7,9}Z(?: |$)|\([^()\n]*\bpid=\d+[^()\n]*\) |\[\w+,\d+\]<std(?:out|err)>:)";
/// 'srun --label' and 'ctest -V'; MPICH's -prepend-rank.
const std::string numbered = R"( *\d+:(?: |$)|\[\d\d?\] )";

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

bool has_labels(std::string_view text) {
  static const Pattern any("^(?:" + unmistakable + '|' + numbered + ')');
  static const Pattern certain("^(?:" + unmistakable + ')');
  text = text.substr(0, size_t{1} << 18U);
  return any.occurs_in(text) && (certain.occurs_in(text) || most_lines_match(any, text));
}

std::string without_labels(std::string text) {
  static const Pattern labels("^(?:" + unmistakable + ")*(?:" + unmistakable + '|' + numbered + ')');
  return labels.replace_all(std::move(text), "");
}

}  // namespace furlong
