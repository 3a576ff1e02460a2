#include "provenance/mentions.hpp"

#include <fcntl.h>
#include <cstring>

#include "process/digests.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

bool has_word(std::string_view text, std::string_view word, bool must_import) {
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at > 0 && is_word(text[at - 1])) || (end < text.size() && is_word(text[end]))) continue;
    const size_t line = text.rfind('\n', at) + 1;
    if (!must_import || has_text(text.substr(line, text.find('\n', at) - line), "import")) return true;
  }
  return false;
}

bool holds(std::string_view piece, const Clue& clue) {
  if (memmem(piece.data(), piece.size(), clue.text.data(), clue.text.size()) == nullptr) return false;
  return clue.kind != Clue::Kind::module || (!contains(piece, '\0') && has_word(piece, clue.text, true));
}

void search(const Path& path, const std::vector<Clue>& clues, std::map<Clue, bool>& answers) {
  constexpr size_t overlap = 1024;
  for (const Clue& clue : clues) answers[clue] = false;
  const std::optional<FileStamp> stamp = file_stamp(path);
  const Descriptor file(stamp ? open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1);
  if (!file) return;
  std::string piece = file.read(4, path.native());
  if (piece == "PK\3\4") {  // a jar, or zipped Python
    for (const Clue& clue : clues) answers[clue] = clue.kind == Clue::Kind::variable;
    return;
  }
  if (stamp->size > large_file && piece != "\177ELF") return;
  for (bool has_more = true; has_more; piece.erase(0, piece.size() - std::min(piece.size(), overlap))) {
    throw_if_interrupted();
    has_more = file.read_onto(piece, std::min<size_t>(stamp->size, size_t{1} << 20U), path.native()) > 0;
    for (const Clue& clue : clues) answers[clue] = answers[clue] || holds(piece, clue);
  }
}

}  // namespace

bool Clue::is_in_command(std::string_view command) const {
  return kind == Kind::module ? has_word(command, text, false) : has_text(command, text);
}

void Mentions::strike_found(const Path& file, bool is_of_project, std::vector<Clue>& clues) {
  std::map<Clue, bool>& answers = answers_[file];
  const auto may_be_here = [&](const Clue& clue) { return is_of_project || clue.kind != Clue::Kind::pattern; };
  const std::vector<Clue> open =
      filtered(clues, [&](const Clue& clue) { return may_be_here(clue) && !answers.contains(clue); });
  if (!open.empty()) search(file, open, answers);
  std::erase_if(clues, [&](const Clue& clue) { return may_be_here(clue) && answers.at(clue); });
}

}  // namespace furlong
