// What the reports share. Not for users.
#pragma once

#include "tools/golden/verdict.hpp"

namespace glassbox::golden {

/// Text that stays text in XML and HTML, in an attribute too. Bytes that neither allows become U+FFFD.
std::string markup_text(std::string_view text);

/// The expected picture, the actual one and their difference, with the values behind them.
std::string html_pictures(const Golden& golden, const Picture& actual, const Verdict& verdict);

}  // namespace glassbox::golden
