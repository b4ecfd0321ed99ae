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

/// `draw` returns the frame's output as drawn. In a folder, a bad frame is reported and the others are drawn.
ExitStatus draw_and_save(const InputArguments& input, const OutputArguments& output,
                         const std::function<Image(const Frame&)>& draw);

}  // namespace glassbox::command
