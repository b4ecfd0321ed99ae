// What `render` and `replay` share: they draw INPUT, or each frame of a folder, and save a picture of it.
#pragma once

#include "pipeline/io/pictures.hpp"
#include "tools/command/input.hpp"

namespace glassbox::command {

struct OutputArguments {
    std::string path;
    Subresource part;
    /// For the pictures of a folder, which have no name to tell it from.
    std::string format;
};

/// Appends -o, --layer, --level, --stencil and --format.
void add_output_options(std::vector<Option>& options, OutputArguments& arguments);

/// Writing to a file that the frame was loaded from would lose it.
void check_not_an_input(const std::filesystem::path& output, const Frame& frame);

/// `draw` must leave its result in the frame's images. In a folder, a bad frame is reported and the others are drawn.
ExitStatus draw_and_save(const InputArguments& input, const OutputArguments& output,
                         const std::function<void(const Frame&)>& draw);

}  // namespace glassbox::command
