#include "shell/words.hpp"

namespace furlong {
namespace {

/// One pass over shell text: its words, and whether it holds anything but words.
class WordScanner {
 public:
  WordScanner(std::string_view text, bool split_commands) : text_(text), split_commands_(split_commands) {
    for (; at_ < text_.size() && closed; ++at_) step(text_[at_]);
    end_word();
  }

  std::vector<Strings> commands{1};
  std::vector<size_t> after_pipes;  ///< The commands that read the one before.
  bool has_syntax = false;
  bool closed = true;

 private:
  void end_word() {
    if (in_word_) commands.back().push_back(std::move(word_));
    word_.clear();
    in_word_ = false;
  }

  void end_command(char separator) {
    if (separator == '|' && text_.substr(at_, 2) != "||") after_pipes.push_back(commands.size());
    commands.emplace_back();
  }

  void step(char c) {
    if (c == '\\' && text_.substr(at_ + 1, 1) == "\n") {
      ++at_;
      return;
    }
    const bool separates = is_one_of(c, ";&|()\n");
    const bool redirects = c == '&' && at_ > 0 && is_one_of(text_[at_ - 1], "<>");
    has_syntax |= separates || is_expanded(c);
    if (split_commands_ && c == '#' && !in_word_) {
      at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
    } else if (is_space(c) || (split_commands_ && (separates || is_one_of(c, "<>")))) {
      end_word();
      if (split_commands_ && separates && !redirects && !commands.back().empty()) end_command(c);
    } else {
      in_word_ = true;
      if (c == '\'' || c == '"') {
        read_quoted(c);
      } else {
        if (c == '\\' && at_ + 1 < text_.size()) ++at_;
        word_ += text_[at_];
      }
    }
  }

  /// Whether the shell gives this unquoted character a meaning where it stands.
  [[nodiscard]] bool is_expanded(char c) const {
    if (c == '#') return !in_word_;
    if (c == '~') return !in_word_ || is_one_of(text_[at_ - 1], "=:");
    if (c == '{') return opens_brace_list();
    return is_one_of(c, "<>$`*?[");
  }

  [[nodiscard]] bool opens_brace_list() const {
    const std::string_view inside = text_.substr(at_, text_.find_first_of("} ", at_) - at_);
    return has_text(inside, ",") || has_text(inside, "..");
  }

  void read_quoted(char quote) {
    for (++at_; at_ < text_.size() && text_[at_] != quote; ++at_) {
      if (quote == '"' && text_[at_] == '\\' && at_ + 1 < text_.size() && is_one_of(text_[at_ + 1], "$`\"\\\n")) {
        ++at_;
        if (text_[at_] != '\n') word_ += text_[at_];
      } else {
        has_syntax |= quote == '"' && is_one_of(text_[at_], "$`");
        word_ += text_[at_];
      }
    }
    closed = at_ < text_.size();
  }

  std::string_view text_;
  bool split_commands_;
  size_t at_ = 0;
  std::string word_;
  bool in_word_ = false;
};

}  // namespace

bool is_plain_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return is_word(c) || is_one_of(c, "-./:@%+,"); });
}

std::string shell_quote(std::string_view text) {
  // After a hyphen, an equals sign cannot make an assignment.
  if (is_plain_word(text.starts_with('-') ? replace_all(text, "=", "") : text)) return std::string(text);
  return '\'' + replace_all(text, "'", "'\\''") + '\'';
}

std::string shell_join(const Strings& words) { return join(mapped(words, shell_quote), " "); }

std::optional<Strings> split_words(std::string_view text) {
  WordScanner scanner(text, false);
  return scanner.closed ? std::optional(std::move(scanner.commands.front())) : std::nullopt;
}

std::string expand_word(std::string_view word,
                        const std::function<std::optional<std::string>(const std::string&)>& lookup) {
  std::string result;
  if (word == "~" || word.starts_with("~/")) {
    result = lookup("HOME").value_or("~");
    word.remove_prefix(1);
  }
  for (size_t sign = word.find('$'); sign != word.npos; sign = word.find('$')) {
    result += word.substr(0, sign);
    word.remove_prefix(sign);
    const bool braced = word.starts_with("${") && has_text(word, "}");
    const size_t size = braced ? word.find('}') + 1
                               : static_cast<size_t>(std::ranges::find_if_not(word.substr(1), is_word) - word.begin());
    const std::string_view inside = braced ? word.substr(2, size - 3) : word.substr(1, size - 1);
    const size_t cut = inside.find(":-");
    std::optional<std::string> value = lookup(std::string(inside.substr(0, cut)));
    // A default holds no closing brace, so this goes one level deep.
    if (cut != inside.npos && value && value->empty()) value = expand_word(inside.substr(cut + 2), lookup);
    result += value.value_or(std::string(word.substr(0, size)));
    word.remove_prefix(size);
  }
  return result.append(word);
}

bool needs_shell(std::string_view command) {
  static const Strings shell_words{"!",     ".",     ":",      "{",      "alias", "case",  "cd",     "command",
                                   "eval",  "exec",  "exit",   "export", "for",   "if",    "read",   "return",
                                   "set",   "shift", "source", "time",   "trap",  "type",  "ulimit", "umask",
                                   "unset", "until", "wait",   "while",  "kill",  "times", "hash",   "readonly"};
  const WordScanner scanner(trim(command), false);
  const Strings& words = scanner.commands.front();
  return scanner.has_syntax || !scanner.closed || words.empty() || contains(shell_words, words[0]) ||
         contains(words[0], '=');
}

std::vector<Pipeline> pipelines(std::string_view script) {
  WordScanner scanner(script, true);
  std::vector<Pipeline> all;
  for (size_t i = 0; i < scanner.commands.size() && !scanner.commands[i].empty(); ++i) {
    if (!std::ranges::binary_search(scanner.after_pipes, i)) all.emplace_back();
    all.back().push_back(std::move(scanner.commands[i]));
  }
  return all;
}

std::vector<Strings> simple_commands(std::string_view script) {
  std::vector<Strings> commands = WordScanner(script, true).commands;
  if (commands.back().empty()) commands.pop_back();
  return commands;
}

}  // namespace furlong
