#pragma once

#include "pipeline/trace/history.hpp"
#include "tools/inspector/inspector.hpp"

namespace glassbox::inspector {

/// The program and its arguments, but for `--inspect`.
std::vector<std::string> words_of_this_process();

/// A line for a POSIX shell that opens gdb at this fragment.
std::string gdb_command(const Content& content, const trace::PixelHistory& history,
                        const trace::FragmentRecord& fragment);

}  // namespace glassbox::inspector
