#include "profile/symbols.hpp"

#include <elf.h>
#include <fcntl.h>
#include <cmath>
#include <cstring>

#include "base/numbers.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"

namespace furlong {
namespace {

bool starts_with_any(std::string_view text, const Strings& starts) {
  return std::ranges::any_of(starts, [&](const std::string& start) { return text.starts_with(start); });
}

bool is_of_system(std::string_view path) {
  return starts_with_any(path, {"/usr/", "/lib", "/bin/", "/sbin/", "/nix/", "/rustc/", "//"}) ||
         has_text(path, "/.cargo/") || has_text(path, "/.rustup/") || has_text(path, "/include/c++/");
}

bool is_named_like_a_library(std::string_view function) {
  return function.empty() || function.ends_with("@plt") || function == "_start" || function == "_init" ||
         starts_with_any(function, {"std::", "__", "core::", "alloc::", "<core::", "<alloc::", "<std::", "[unknown]",
                                    "0x", "(below", "??"});
}

/// Without its parameters, and without the marks of the compiler's copies, which can differ between the sides.
std::string plain_name(std::string_view name) {
  name = name.substr(0, name.find(" [clone"));
  for (const std::string_view mark : {".constprop", ".isra", ".part", ".cold", ".lto_priv", ".llvm.", "@@", "@GLIBC"})
    name = name.substr(0, name.find(mark));
  if (name.ends_with(") const")) name.remove_suffix(6);
  if (const size_t hash = name.rfind("::h"); hash != name.npos && name.size() - hash == 19 &&
                                             name.find_first_not_of("0123456789abcdef", hash + 3) == name.npos)
    name = name.substr(0, hash);
  int depth = 0;
  for (size_t at = name.size(); name.ends_with(')') && at-- > 1;) {
    depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (depth == 0) return std::string(name.substr(0, at));
  }
  return std::string(name);
}

std::vector<Elf64_Phdr> segments_of(const Path& object) {
  constexpr size_t size_of_headers = 16384;
  const std::string start = Descriptor::open(object, O_RDONLY).read(size_of_headers, object.native());
  Elf64_Ehdr header{};
  if (start.size() < sizeof header || !start.starts_with(ELFMAG) || start[EI_CLASS] != ELFCLASS64) return {};
  std::memcpy(&header, start.data(), sizeof header);
  std::vector<Elf64_Phdr> segments(header.e_phnum);
  const size_t bytes = segments.size() * sizeof(Elf64_Phdr);
  if (bytes == 0 || header.e_phoff > start.size() || bytes > start.size() - header.e_phoff) return {};
  std::memcpy(segments.data(), start.data() + header.e_phoff, bytes);
  return segments;
}

uint64_t address_at(uint64_t offset, const std::vector<Elf64_Phdr>& segments) {
  for (const Elf64_Phdr& each : segments) {
    if (each.p_type == PT_LOAD && offset >= each.p_offset && offset - each.p_offset < each.p_filesz)
      return offset - each.p_offset + each.p_vaddr;
  }
  return offset;
}

}  // namespace

Symbols::Symbols(std::vector<Path> folders) : folders_(std::move(folders)) {
  for (Path& folder : folders_) folder = std::filesystem::weakly_canonical(folder);
}

std::optional<std::string> Symbols::below_folder(const std::string& path) const {
  for (const Path& folder : folders_) {
    if (path.starts_with(folder.native() + '/')) return path.substr(folder.native().size() + 1);
  }
  return std::nullopt;
}

std::string Symbols::source_of(const std::string& file) const {
  const auto found =
      std::ranges::find_if(folders_, [&](const Path& folder) { return file_stamp(folder / file).has_value(); });
  return found == folders_.end() ? "" : read_if_possible(*found / file);
}

/// `where` is as addr2line prints it: "/path/file.c:12 (discriminator 2)", or "??:?".
Frame Symbols::frame_of(const CodePlace& place, std::string_view function, std::string_view where) const {
  where = where.substr(0, where.find(" (discriminator"));
  const size_t colon = std::min(where.rfind(':'), where.size() - 1);
  Frame frame{plain_name(function == "??" ? place.symbol : function)};
  frame.line = static_cast<int>(parse_integer(where.substr(colon + 1)).value_or(0));
  const std::string file = Path(where.substr(0, colon)).lexically_normal();
  const std::optional<std::string> relative = below_folder(file);
  if (frame.line > 0) frame.file = relative.value_or(file);
  const bool is_foreign = frame.line > 0 && !relative && is_of_system(file);
  frame.is_own = !is_foreign && ((frame.line > 0 && relative) || !is_named_like_a_library(frame.function));
  return frame;
}

/// All are of one object. Its answer for each is the address, and then two lines for each frame.
void Symbols::look_up(const std::vector<const CodePlace*>& places, bool has_file_offsets) {
  const std::string& object = places.front()->object;
  has_own_object_ = true;
  const std::vector<Elf64_Phdr> segments = has_file_offsets ? segments_of(object) : std::vector<Elf64_Phdr>{};
  std::string question;
  for (const CodePlace* place : places) question += fmt::format("{:#x}\n", address_at(place->address, segments));
  const std::string answer = find_program("addr2line", {}).empty()
                                 ? ""
                                 : run_tool({.arguments = {"addr2line", "-a", "-f", "-i", "-C", "-e", object},
                                             .input = question,
                                             .unset = {"DEBUGINFOD_URLS"}})
                                       .output;
  const std::vector<std::string_view> lines = split(answer, '\n');
  size_t at = 0;
  for (const CodePlace* place : places) {
    std::vector<Frame>& frames = frames_[{*place, has_file_offsets}];
    for (++at; at + 1 < lines.size() && !lines[at].starts_with("0x"); at += 2) {
      if (!frames.empty()) frames.back().is_inlined = true;
      frames.push_back(frame_of(*place, lines[at], lines[at + 1]));
    }
    // Without lines addr2line takes the nearest symbol before the address, which in a stripped file is any function.
    if (frames.empty() || frames.back().line == 0) frames = {frame_of(*place, "??", "??:?")};
    has_lines_ |= frames.back().line > 0 && frames.back().is_own;
  }
}

Profile Symbols::resolve(const Stacks& stacks) {
  std::map<std::string, std::vector<const CodePlace*>> unknown;
  for (const CodePlace& place : stacks.places) {
    if (!frames_.contains({place, stacks.has_file_offsets})) unknown[place.object].push_back(&place);
  }
  for (const auto& [object, places] : unknown) {
    if (object.starts_with('/') && (below_folder(object) || !is_of_system(object)) && file_stamp(object)) {
      look_up(places, stacks.has_file_offsets);
      continue;
    }
    for (const CodePlace* place : places) {
      const bool has_name = !place->symbol.starts_with("[unknown") && !place->symbol.starts_with("0x");
      frames_[{*place, stacks.has_file_offsets}] = {
          {has_name ? plain_name(place->symbol) : Path(object).filename().string()}};
    }
  }
  std::vector<const std::vector<Frame>*> of_place;
  for (const CodePlace& place : stacks.places) of_place.push_back(&frames_.at({place, stacks.has_file_offsets}));
  Profile profile;
  for (const auto& [stack, cost] : stacks.costs) {
    std::vector<const Frame*> frames;
    for (const uint32_t place : stack) {
      for (const Frame& frame : *of_place[place]) frames.push_back(&frame);
    }
    std::ranges::reverse(frames);
    profile.emplace_back(std::move(frames), cost);
  }
  return profile;
}

std::string folded(const std::vector<Profile>& runs, double units) {
  std::map<std::string, double> costs;
  for (const Profile& run : runs) {
    for (const auto& [frames, cost] : run) {
      const Strings names = mapped(frames, [](const Frame* frame) { return replace_all(frame->function, ";", ","); });
      costs[join(names, ";")] += cost * units / static_cast<double>(runs.size());
    }
  }
  std::string text;
  for (const auto& [stack, cost] : costs) text += fmt::format("{} {}\n", stack, std::llround(cost));
  return text;
}

}  // namespace furlong
