#pragma once

#include "base/keys.hpp"
#include "report/document.hpp"

namespace furlong {

/// What every page is made of. The frame, the style and the modules are in `page/`.
struct Page {
  std::string title;
  std::string description;
  Keys facts;  ///< For its header.
  Paragraph headline;
  Document opening;  ///< What it shows without JavaScript.
  std::string data;  ///< JSON.
  Strings modules;   ///< Each after those that it imports.
};

/// One file that needs nothing else.
std::string to_html(const Page& page);

}  // namespace furlong
