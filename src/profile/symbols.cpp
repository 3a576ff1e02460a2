#include "profile/symbols.hpp"

#include <elf.h>
#include <fcntl.h>
#include <cmath>
#include <cstring>
#include <set>

#include "base/numbers.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"
#include "provenance/packages.hpp"
#include "provenance/places.hpp"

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

/// Without the marks of the compiler's copies, which can differ between the sides.
Frame frame_named(std::string_view name) {
  name = name.substr(0, name.find(" [clone"));
  for (const std::string_view mark : {".constprop", ".isra", ".part", ".cold", ".lto_priv", ".llvm.", "@@", "@GLIBC"})
    name = name.substr(0, name.find(mark));
  const std::string_view whole = name;
  if (name.ends_with(") const")) name.remove_suffix(6);
  if (const size_t hash = name.rfind("::h"); hash != name.npos && name.size() - hash == 19 &&
                                             name.find_first_not_of("0123456789abcdef", hash + 3) == name.npos)
    name = name.substr(0, hash);
  int depth = 0;
  for (size_t at = name.size(); name.ends_with(')') && at-- > 1;) {
    depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (depth == 0) return {.name = std::string(name.substr(0, at)), .parameters = std::string(whole.substr(at))};
  }
  return {std::string(name)};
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

bool lies_within(const Frame& inner, const Frame& outer) {
  return inner.extent && outer.extent && inner.file == outer.file && inner.extent != outer.extent &&
         outer.extent->first <= inner.extent->first && inner.extent->first <= outer.extent->second;
}

/// A lambda, a callback or a comprehension is a part of the caller in whose text it stands.
void name_after_callers(std::vector<const Frame*>& frames) {
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    if (!(*frame)->is_nameless) continue;
    const auto outer = std::find_if(std::reverse_iterator(frame), frames.rend(), [&](const Frame* caller) {
      return lies_within(**frame, *caller) && caller->extent->first > 0;
    });
    if (outer != frames.rend()) *frame = *outer;
  }
}

}  // namespace

bool Symbols::is_own_object(const std::string& object) const {
  if (!object.starts_with('/') || !file_stamp(object)) return false;
  const bool is_of_side = sources_.below_folder(object).has_value();
  const auto holds_it = [&](const Path& folder) {
    return is_below(object, folder.native()) && (!is_of_side || sources_.below_folder(folder));
  };
  return std::ranges::none_of(interpreters_, holds_it) &&
         (is_of_side || !(is_of_system(object) || is_of_package(object)));
}

/// `where` is as addr2line prints it: "/path/file.c:12 (discriminator 2)", or "??:?".
Frame Symbols::frame_of(const CodePlace& place, std::string_view function, std::string_view where) const {
  where = where.substr(0, where.find(" (discriminator"));
  const size_t colon = std::min(where.rfind(':'), where.size() - 1);
  Frame frame = frame_named(function == "??" ? place.symbol : function);
  frame.line = static_cast<int>(parse_integer(where.substr(colon + 1)).value_or(0));
  const std::string file = Path(where.substr(0, colon)).lexically_normal();
  const std::optional<std::string> relative =
      file.starts_with('/') ? sources_.below_folder(file) : sources_.with_ending_of(file);
  if (frame.line > 0) frame.file = relative.value_or(file);
  const bool is_foreign =
      frame.line > 0 && !relative && (is_of_system(file) || file.ends_with(".go") || file.ends_with(".s"));
  frame.is_own = !is_foreign && ((frame.line > 0 && relative) || !is_named_like_a_library(frame.name));
  return frame;
}

/// All are of one object. Its answer for each is the address, and then two lines for each frame.
void Symbols::look_up(const std::vector<const CodePlace*>& places) {
  const std::string& object = places.front()->object;
  has_own_object_ = true;
  const std::vector<Elf64_Phdr> segments =
      places.front()->code == Code::file_offset ? segments_of(object) : std::vector<Elf64_Phdr>{};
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
    std::vector<Frame>& frames = frames_[*place];
    for (++at; at + 1 < lines.size() && !lines[at].starts_with("0x"); at += 2) {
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
    if (frames_.contains(place)) continue;
    if (place.code == Code::script || place.code == Code::jvm) {
      frames_[place] = {place.code == Code::jvm ? sources_.jvm_frame(place) : sources_.script_frame(place)};
    } else {
      unknown[place.object].push_back(&place);
    }
  }
  for (const auto& [object, places] : unknown) {
    if (is_own_object(object)) {
      look_up(places);
      continue;
    }
    for (const CodePlace* place : places) {
      const bool has_name = !place->symbol.starts_with("[unknown") && !place->symbol.starts_with("0x");
      frames_[*place] = {has_name ? frame_named(place->symbol) : Frame{Path(object).filename()}};
    }
  }
  std::vector<const std::vector<Frame>*> of_place;
  for (const CodePlace& place : stacks.places) of_place.push_back(&frames_.at(place));
  Profile profile;
  for (const auto& [stack, cost] : stacks.costs) {
    std::vector<const Frame*> frames;
    for (const uint32_t place : stack) {
      for (const Frame& frame : *of_place[place]) frames.push_back(&frame);
    }
    std::ranges::reverse(frames);
    name_after_callers(frames);
    profile.emplace_back(std::move(frames), cost);
  }
  return profile;
}

int Symbols::changed_line_in(const Frame& frame, const std::string& file, int line, const ChangedLines& changed) const {
  if (!changed.has(file)) return 0;
  const std::string& text = sources_.text_of(file);
  std::vector<int> lines =
      changed.between(file, frame.extent ? *frame.extent : extent_of_function(text, frame.name, {line, line}));
  for (const Frame& inner : frames_ | std::views::values | std::views::join) {
    if (inner.is_nameless || !lies_within(inner, frame)) continue;
    std::erase_if(lines, [&](int each) { return inner.extent->first <= each && each <= inner.extent->second; });
  }
  const std::vector<std::string_view> texts = split(text, '\n');
  const auto with_code = std::ranges::find_if(lines, [&](int each) {
    const std::string_view own = each <= std::ssize(texts) ? trim(texts[each - 1]) : "";
    return !own.empty() && !starts_with_any(own, {"#", "//", "/*", "* "});
  });
  return with_code != lines.end() ? *with_code : lines.empty() ? 0 : lines.front();
}

void tell_namesakes_apart(Symbols& before, Symbols& after, const ChangedLines& changed) {
  std::vector<std::pair<Frame*, std::string>> suffixes;
  std::set<std::string> ambiguous;
  for (Symbols* side : {&before, &after}) {
    std::map<std::string, std::string> first_of_name;
    for (Frame& frame : side->frames_ | std::views::values | std::views::join) {
      std::string suffix = frame.parameters;
      if (frame.extent) {
        const int line = side == &before ? changed.line_after(frame.file, frame.line) : frame.line;
        suffix =
            frame.extent->first == 0 ? fmt::format(" ({})", frame.file) : fmt::format(" ({}:{})", frame.file, line);
      }
      if (!frame.is_own || suffix.empty()) continue;
      if (first_of_name.try_emplace(frame.name, suffix).first->second != suffix) ambiguous.insert(frame.name);
      suffixes.emplace_back(&frame, std::move(suffix));
    }
  }
  for (auto& [frame, suffix] : suffixes) {
    if (ambiguous.contains(frame->name)) frame->suffix = std::move(suffix);
  }
}

std::string folded(const std::vector<Profile>& runs, double units) {
  std::map<std::string, double> costs;
  for (const Profile& run : runs) {
    for (const auto& [frames, cost] : run) {
      const Strings names = mapped(frames, [](const Frame* frame) { return replace_all(frame->function(), ";", ","); });
      costs[join(names, ";")] += cost * units / static_cast<double>(runs.size());
    }
  }
  std::string text;
  for (const auto& [stack, cost] : costs) text += fmt::format("{} {}\n", stack, std::llround(cost));
  return text;
}

}  // namespace furlong
