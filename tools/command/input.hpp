// The one way from a subcommand's INPUT, --size and --image to a Frame, whether INPUT is a frame file or a model.
#pragma once

#include "pipeline/io/frame.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "tools/command/model_options.hpp"

namespace glassbox::command {

struct InputArguments {
    std::string path;
    std::optional<ImageSize> size;
    /// Empty for the frame's own output.
    std::string image;
    /// 0 is one for each core.
    int threads = 0;
    ModelArguments model = {};
};

/// Appends INPUT, --size, --image, --threads and the options for models.
void add_input_options(std::vector<Option>& options, InputArguments& arguments);

ModelOptions model_options_of(const InputArguments& arguments);

/// Not yet rendered. Its `output` is the image that --image names.
Frame load_input(const InputArguments& arguments, ModuleCache* modules = nullptr);

/// Single options, for subcommands that take only some of the above.
Option size_option(std::optional<ImageSize>& size);
Option image_option(std::string& image);
Option threads_option(int& threads);

}  // namespace glassbox::command
