#include "extract/log/earlier_content.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "extract/log/pattern.hpp"

namespace furlong {
namespace {

constexpr size_t compared_at_each_end = size_t{1} << 14U;

std::string bytes_at(const Path& file, size_t offset, size_t size) {
  const Descriptor input = Descriptor::open(file, O_RDONLY);
  lseek(input.get(), static_cast<off_t>(offset), SEEK_SET);
  return input.read(size, file.native());
}

/// The whole lines above the first one with a number.
std::string_view lines_of_words(std::string_view text) {
  static const Pattern number(R"((?:^|[^\w.])\d)");
  const size_t end = number.find(text).value_or(Pattern::Match{text.size(), text.size()}).end;
  return text.substr(0, text.substr(0, end).rfind('\n') + 1);
}

}  // namespace

EarlierContent::EarlierContent(const Path& file)
    : stamp_(file_stamp(file).value_or(FileStamp{})),
      head_(bytes_at(file, 0, compared_at_each_end)),
      tail_(read_tail(file, compared_at_each_end)) {}

/// A private change to a mapped page lasts until the file is truncated, and leaves the file itself alone.
void EarlierContent::watch(const Path& file) {
  void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, Descriptor::open(file, O_RDONLY).get(), 0);
  if (page == MAP_FAILED) return;
  first_byte_.reset(static_cast<char*>(page), [](char* mapped) { munmap(mapped, 1); });
  if (!head_.empty()) *first_byte_ = static_cast<char>(~head_.front());
}

bool EarlierContent::is_start_of(const Path& file) const {
  return !head_.empty() && file_stamp(file).value_or(FileStamp{}).size > stamp_.size &&
         bytes_at(file, 0, head_.size()) == head_ && bytes_at(file, stamp_.size - tail_.size(), tail_.size()) == tail_;
}

std::optional<bool> EarlierContent::is_still_in(const Path& file) const {
  if (!first_byte_) return std::nullopt;
  return file_stamp(file).value_or(FileStamp{}).inode == stamp_.inode && *first_byte_ != head_.front();
}

void EarlierContent::copy_rest(const Path& file, const Path& copy, bool with_header) const {
  const Descriptor input = Descriptor::open(file, O_RDONLY);
  const Descriptor output = Descriptor::open(copy, O_WRONLY | O_CREAT | O_TRUNC);
  lseek(input.get(), stamp_.size, SEEK_SET);
  const auto next_piece = [&] { return input.read(size_t{1} << 20U, file.native()); };
  std::string piece = next_piece();
  const std::string_view header = with_header ? lines_of_words(head_) : "";
  if (!has_text(piece, header)) output.write(header, copy.native());
  for (; !piece.empty(); piece = next_piece()) output.write(piece, copy.native());
}

}  // namespace furlong
