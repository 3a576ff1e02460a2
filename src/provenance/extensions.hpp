// Compiled parts of packages. A package that lacks one may fall back on other code without a word.

#pragma once

#include "provenance/joint_use.hpp"

namespace furlong {

/// Whether it is named like an extension that was built for Python.
bool is_python_extension(const Path& file);

bool may_be_made_of(const Path& extension, const Path& source);

/// The outermost package that holds the file. What describes or feeds a compiler from outside may go into any.
Strings python_packages_made_of(const Path& checkout, const Path& file);

/// Notes the modules of the checkout that import this extension, or one of which this file may be a part.
void add_importers(Differences& differences, const Path& checkout, const std::string& file);

/// The extensions that the change concerns, and that both sides ran without: by their sources, or as they were built.
Strings missing_extensions(const Differences& differences, const JointUse& use);

}  // namespace furlong
