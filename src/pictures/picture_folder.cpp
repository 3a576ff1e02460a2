#include "pictures/picture_folder.hpp"

#include <fcntl.h>

#include "base/hash.hpp"

namespace furlong {
namespace {

bool is_of_a_set(std::string_view name) {
  return name == page_name || name.starts_with("heatmap_") || name.starts_with(chart_prefix);
}

/// A page is known by its head, since it may have been printed into the file, or copied without the hidden index.
bool is_furlongs_page(const Path& file) {
  const std::string head = Descriptor::open(file, O_RDONLY).read(4096, file.native());
  return has_text(head, "content=\"default-src 'none'; img-src data:;") && has_text(head, " · furlong</title>");
}

}  // namespace

PictureFolder::PictureFolder(Path folder) : folder_(std::move(folder)) {
  const std::string index = read_if_possible(folder_ / index_name);
  for (const std::string_view line : split(index, '\n')) {
    const std::vector<std::string_view> parts = split(trim(line), '\t');
    if (!parts.front().empty()) listed_.emplace(parts.front(), parts.size() > 1 ? parts.back() : "");
  }
}

bool PictureFolder::is_own(const std::string& name) const {
  const Path file = folder_ / name;
  if (!file_stamp(file)) return false;
  if (name == page_name) return is_furlongs_page(file);
  const auto [first, last] = listed_.equal_range(name);
  if (first == last) return false;
  const std::string now = digest(read_file(file, size_t{1} << 30U));
  return std::any_of(first, last, [&](const auto& entry) { return entry.second.empty() || entry.second == now; });
}

void PictureFolder::refuse_stranger(const std::string& name) const {
  // An empty file holds nothing to lose. The shell makes one when the output is redirected there.
  if (file_stamp(folder_ / name).value_or(FileStamp{}).size == 0 || is_own(name)) return;
  fail(
      "furlong did not write {} as it is now, and so does not replace it; name another folder with --outdir, or move "
      "the file away",
      short_path(folder_ / name));
}

void PictureFolder::refuse_strangers(const Strings& chart_stems) const {
  for (const std::string& name : list_files(folder_, 2)) {
    const Path path(name);
    const std::string stem = (path.parent_path() / path.stem()).string();
    const bool is_picture = contains(Strings{".png", ".svg", ".txt"}, path.extension().string()) &&
                            (stem == heatmap_stem || contains(chart_stems, stem));
    if (is_picture || name == page_name || name == heatmap_data_name) refuse_stranger(name);
  }
}

void PictureFolder::write(const std::string& name, std::string_view content) {
  refuse_stranger(name);
  make_folders((folder_ / name).parent_path());
  // It is listed first, so that a set that was interrupted is cleared away too.
  const std::string& mark = written_[name] = digest(content);
  Descriptor::open(folder_ / index_name, O_WRONLY | O_CREAT | O_APPEND).write(name + '\t' + mark + '\n', index_name);
  write_file(folder_ / name, content);
}

Strings PictureFolder::remove_older() {
  if (listed_.empty() && written_.empty()) return {};
  Strings strangers;
  for (const std::string& name : list_files(folder_, 2)) {
    if (written_.contains(name) || !is_of_a_set(name)) continue;
    if (lists(name) && is_own(name)) {
      std::filesystem::remove(folder_ / name);
    } else {
      strangers.push_back(name);
    }
  }
  std::string index;
  for (const auto& [name, mark] : written_) index += fmt::format("{}\t{}\n", name, mark);
  write_file(folder_ / index_name, index);
  return strangers;
}

Path write_page(const Path& folder, std::string_view html) {
  PictureFolder(folder).refuse_stranger(page_name);
  make_folders(folder);
  write_file(folder / page_name, html);
  return folder / page_name;
}

}  // namespace furlong
