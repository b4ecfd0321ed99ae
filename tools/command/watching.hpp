// What `render` can tell besides the picture: counters, views, and why a picture is blank.
#pragma once

#include "tools/command/output.hpp"

namespace glassbox::command {

struct WatchArguments {
    bool stats = false, quiet = false;
    /// One of the names of trace::View, or empty.
    std::string view;
};

/// Appends --stats, --view and --quiet.
void add_watch_options(std::vector<Option>& options, WatchArguments& arguments);

/// Renders and saves as draw_and_save() does, and prints what was asked for and what looks like a mistake.
ExitStatus render_and_save(const InputArguments& input, OutputArguments output, const WatchArguments& watch,
                           Schedule schedule);

}  // namespace glassbox::command
