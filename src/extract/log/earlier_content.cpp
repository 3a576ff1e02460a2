#include "extract/log/earlier_content.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace furlong {
namespace {

constexpr size_t compared_at_each_end = size_t{1} << 14U;

std::string bytes_at(const Path& file, size_t offset, size_t size) {
  const Descriptor input = Descriptor::open(file, O_RDONLY);
  lseek(input.get(), static_cast<off_t>(offset), SEEK_SET);
  return input.read(size, file.native());
}

size_t size_of(const Path& file) { return file_stamp(file).value_or(FileStamp{}).size; }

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

bool EarlierContent::stands_at(const Path& file, size_t offset, size_t left_out) const {
  const std::string head = head_.substr(0, stamp_.size - left_out);
  const std::string tail = tail_.substr(0, tail_.size() - left_out);
  return bytes_at(file, offset, head.size()) == head &&
         bytes_at(file, offset + stamp_.size - tail_.size(), tail.size()) == tail;
}

bool EarlierContent::is_part_of(const Path& file) const {
  const size_t old_size = stamp_.size;
  if (size_of(file) <= old_size || std::ranges::none_of(head_ + tail_, is_digit)) return false;
  const size_t added = size_of(file) - old_size;
  const size_t closing = tail_.size() - (tail_.find_last_not_of("]} \t\r\n") + 1);
  return (stands_at(file, 0, closing) && has_text(",]} \t\r\n", bytes_at(file, old_size - closing, 1))) ||
         (stands_at(file, added) && bytes_at(file, added - 1, 1) == "\n");
}

bool EarlierContent::is_untouched_in(const Path& file) const {
  // The page is gone while the file is empty, so the bytes are compared first.
  return first_byte_ && !head_.empty() && stands_at(file, 0) &&
         file_stamp(file).value_or(FileStamp{}).inode == stamp_.inode && *first_byte_ != head_.front();
}

bool EarlierContent::has_size_of(const Path& file) const { return std::cmp_equal(size_of(file), stamp_.size); }

void EarlierContent::copy_rest(const Path& file, const Path& copy, const HeaderFinder& header_lines) const {
  const Descriptor input = Descriptor::open(file, O_RDONLY);
  const Descriptor output = Descriptor::open(copy, O_WRONLY | O_CREAT | O_TRUNC);
  lseek(input.get(), stamp_.size, SEEK_SET);
  const auto next_piece = [&] { return input.read(size_t{1} << 20U, file.native()); };
  std::string piece = next_piece();
  const std::string start = piece.substr(0, compared_at_each_end);
  size_t header_size = 0;
  for (size_t lines = header_lines(head_ + start, start); lines > 0; --lines)
    header_size = std::max(header_size, head_.find('\n', header_size) + 1);
  output.write(head_.substr(0, header_size), copy.native());
  for (; !piece.empty(); piece = next_piece()) output.write(piece, copy.native());
}

}  // namespace furlong
