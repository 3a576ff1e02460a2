#include "base/spelling.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace furlong {

std::string loose_spelling(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  std::string loose = folded ? reinterpret_cast<const char*>(folded.get()) : text;
  std::erase_if(loose, is_space);
  if (loose.ends_with('.')) loose.pop_back();
  return loose;
}

}  // namespace furlong
