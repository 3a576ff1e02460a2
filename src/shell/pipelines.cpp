#include "shell/pipelines.hpp"

#include <map>
#include <stdexcept>

namespace furlong {
namespace {

/// Finds the stages of every pipeline in a script for sh or bash.
class StageFinder {
 public:
  struct Stage {
    size_t start = 0;
    size_t end = 0;
  };
  struct NotUnderstood : std::exception {};

  explicit StageFinder(std::string_view script) : text_(script) {
    list();
    if (at_ < text_.size()) throw NotUnderstood();
  }

  std::vector<std::vector<Stage>> found;  ///< A pipeline comes after those that it holds.

 private:
  struct HereDocument {
    std::string last_line;
    bool strips_tabs = false;
  };

  [[nodiscard]] bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  [[nodiscard]] bool is_word_end(size_t at) const {
    return at >= text_.size() || has_text(" \t\n;&|<>()", text_.substr(at, 1));
  }
  [[nodiscard]] bool sees_word(std::string_view word) const { return sees(word) && is_word_end(at_ + word.size()); }
  bool take(std::string_view start) {
    if (!sees(start)) return false;
    at_ += start.size();
    return true;
  }
  bool take_word(std::string_view word) { return sees_word(word) && take(word); }
  static void need(bool holds) {
    if (!holds) throw NotUnderstood();
  }
  void skip_to(std::string_view close) {
    for (; !take(close); ++at_) {
      need(at_ < text_.size());
      if (sees("\\")) ++at_;
      need(at_ < text_.size());
    }
  }

  void blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
    if (sees("#")) at_ = std::min(text_.find('\n', at_), text_.size());
  }

  void empty_lines() {
    for (blanks(); take("\n"); blanks()) {
      for (const HereDocument& document : std::exchange(documents_, {})) {
        for (bool is_last = false; !is_last && at_ < text_.size();) {
          while (document.strips_tabs && take("\t")) {
          }
          const size_t end = std::min(text_.find('\n', at_), text_.size());
          is_last = text_.substr(at_, end - at_) == document.last_line;
          at_ = std::min(end + 1, text_.size());
        }
      }
    }
  }

  void arithmetic() {
    for (int depth = 2; depth > 0; ++at_) {
      need(at_ < text_.size());
      depth += (sees("(") ? 1 : 0) - (sees(")") ? 1 : 0);
    }
  }

  void subshell() {
    list();
    need(take(")"));
  }

  /// One character of a word, or all that it opens.
  void word_part(bool in_quotes) {
    need(at_ < text_.size());
    if (take("\\")) {
      at_ = std::min(at_ + 1, text_.size());
    } else if (take("$((")) {
      arithmetic();
    } else if (take("$(")) {
      subshell();
    } else if (take("${")) {
      while (!take("}")) word_part(in_quotes);
    } else if (take("`")) {
      skip_to("`");
    } else if (take("\"")) {
      while (!take("\"")) word_part(true);
    } else if (!in_quotes && take("$'")) {
      skip_to("'");
    } else if (!in_quotes && take("'")) {
      at_ = text_.find('\'', at_);
      need(at_++ != text_.npos);
    } else {
      ++at_;
    }
  }

  std::string_view word() {
    const size_t start = at_;
    while (!is_word_end(at_)) word_part(false);
    return text_.substr(start, at_ - start);
  }

  /// Words and redirections. Returns where the last of them ends.
  size_t words() {
    for (size_t end = at_;; end = at_) {
      blanks();
      if (take("<(") || take(">(")) {
        subshell();
      } else if (!sees("<<<") && take("<<")) {
        const bool strips_tabs = take("-");
        blanks();
        std::string last_line(word());
        std::erase_if(last_line, [](char c) { return c == '\'' || c == '"' || c == '\\'; });
        documents_.push_back({last_line, strips_tabs});
      } else if (take("<<<") || take(">&") || take("<&") || take(">|") || take(">") || take("<")) {
        continue;
      } else if (const std::string_view taken = word(); taken.empty()) {
        return end;
      } else if (taken.ends_with('=') && take("(")) {  // an array
        for (empty_lines(); !take(")"); empty_lines()) need(!word().empty());
      }
    }
  }

  void lists_until(std::string_view last_word) {
    do {
      list();
    } while (take_word("then") || take_word("elif") || take_word("else") || take_word("do"));
    need(take_word(last_word));
  }

  void case_items() {
    blanks();
    word();
    empty_lines();
    need(take_word("in"));
    for (empty_lines(); !take_word("esac"); empty_lines()) {
      while (!take(")")) word_part(false);
      list();
      need(take(";;&") || take(";;") || take(";&") || sees_word("esac"));
    }
  }

  /// Returns where it ends.
  size_t command() {
    constexpr int deepest = 100;
    need(++depth_ < deepest);
    const size_t start = at_;
    if (take("((")) {
      arithmetic();
    } else if (take("(")) {
      subshell();
    } else if (take_word("{")) {
      lists_until("}");
    } else if (take_word("if")) {
      lists_until("fi");
    } else if (take_word("for") || take_word("while") || take_word("until")) {
      lists_until("done");
    } else if (take_word("case")) {
      case_items();
    } else if (take_word("[[")) {
      while (!take(" ]]")) word_part(false);
    } else if (take_word("function")) {
      blanks();
      word();
      blanks();
      if (!sees("(")) command();
    }
    size_t end = words();
    if (take("(")) {  // it defines a function
      blanks();
      need(take(")"));
      empty_lines();
      end = command();
    }
    need(end > start);
    --depth_;
    return end;
  }

  void pipeline() {
    while (take_word("!")) blanks();
    std::vector<Stage> stages;
    do {
      empty_lines();
      const size_t start = at_;
      stages.push_back({start, command()});
      need(!sees("|&"));
    } while (!sees("||") && take("|"));
    const bool is_in_background = sees("&") && !sees("&&");  // `$!` must stay its last stage
    if (stages.size() > 1 && !is_in_background) found.push_back(stages);
  }

  void list() {
    const auto is_at_end = [&] {
      static const Strings closers = split_list("},then,elif,else,fi,do,done,esac");
      return at_ >= text_.size() || sees(")") || sees(";;") || sees(";&") ||
             std::ranges::any_of(closers, [&](const std::string& closer) { return sees_word(closer); });
    };
    for (empty_lines(); !is_at_end(); empty_lines()) {
      pipeline();
      if (!take("&&") && !take("||") && !is_at_end() && !take(";")) take("&");
    }
  }

  std::string_view text_;
  size_t at_ = 0;
  int depth_ = 0;
  std::vector<HereDocument> documents_;  ///< They begin on the next line.
};

/// The descriptors from 3 to 9 that the script does not use itself.
std::string free_descriptors(const std::string& script) {
  std::string numbers = "9876543";
  std::erase_if(numbers, [&](char number) {
    return std::ranges::any_of(std::array{"#<", "#>", "&#", "/fd/#"}, [&](const char* use) {
      return has_text(script, replace_all(use, "#", std::string(1, number)));
    });
  });
  return numbers;
}

}  // namespace

std::string with_checked_pipelines(const std::string& script) {
  if (!has_text(script, "|") || has_text(script, "pipefail") || has_text(script, "PIPESTATUS")) return script;
  std::vector<std::vector<StageFinder::Stage>> pipelines;
  try {
    pipelines = StageFinder(script).found;
  } catch (const StageFinder::NotUnderstood&) {
    return script;
  }
  const std::string numbers = free_descriptors(script);
  if (numbers.size() < 2) return script;
  const char reports = numbers[0];
  const char output = numbers[1];
  // What is to stand before each place. No line is added, so the shell's messages keep their numbers.
  std::map<size_t, std::string> additions;
  for (const std::vector<StageFinder::Stage>& stages : pipelines) {
    for (const StageFinder::Stage& stage : stages) {
      const bool is_last = &stage == &stages.back();
      const bool wants_status = has_text(script.substr(stage.start, stage.end - stage.start), "$?");
      additions[stage.start].insert(
          0, fmt::format(R"({}{{ {}trap 'set -- "$?"; [ "$1" = 0 ] {}|| echo "$1" >&{}' EXIT; ( {})",
                         &stage == &stages.front() ? "{ { " : "", wants_status ? "furlong_status=$?; " : "",
                         is_last ? "" : R"(|| [ "$1" = 141 ] )", reports,
                         wants_status ? "(exit \"$furlong_status\") && :; " : ""));
      additions[stage.end] +=
          fmt::format(" ) {}{}>&- {}>&-; }}", is_last ? fmt::format(">&{} ", output) : "", reports, output);
    }
    additions[stages.back().end] += fmt::format(
        R"(; }} {}>&1 | ( IFS= read -r first || exit 0; while read -r _; do :; done; exit "$first" ); }} {}>&1)",
        reports, output);
  }
  std::string checked = script;
  for (const auto& [at, text] : additions | std::views::reverse) checked.insert(at, text);
  return checked;
}

}  // namespace furlong
