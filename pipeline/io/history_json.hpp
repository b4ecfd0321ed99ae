// A pixel's history as JSON. notes/debugging.md lists the keys.
#pragma once

#include "pipeline/trace/history.hpp"

namespace glassbox::trace {

/// JSON has no NaN or infinity, so those are the strings "NaN", "inf" and "-inf".
std::string to_json(const PixelHistory& history);

}  // namespace glassbox::trace
