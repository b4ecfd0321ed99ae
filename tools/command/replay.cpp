#include <iostream>

#include "pipeline/io/model.hpp"
#include "raster/error.hpp"
#include "tools/command/output.hpp"
#include "tools/gpu/gpu.hpp"

namespace glassbox::command {

Subcommand replay_subcommand() {
    struct Arguments {
        InputArguments input;
        OutputArguments output;
        std::string api = "opengl", device;
        bool list_devices = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Subcommand subcommand = {
        .name = "replay",
        .summary = "Draw a frame file, or a folder of them, on this machine's graphics driver",
        .options =
            {{"FRAME", &arguments->input.path, "A frame file or a folder"},
             {.names = "--api", .value = &arguments->api, .help = "Default: opengl", .choices = {"opengl", "vulkan"}},
             {"--device", &arguments->device, "A number from --list-devices, or part of a name", "DEVICE"},
             {"--list-devices", &arguments->list_devices, "Print the devices of that API and exit"},
             size_option(arguments->input.size),
             {"--image", &arguments->input.image, "Another image than the output", "NAME"}},
        .examples = {"glassbox replay frame.json --api opengl -o driver.png",
                     "glassbox replay frames/ --api vulkan --device llvmpipe -o pictures/"},
    };
    add_output_options(subcommand.options, arguments->output);
    for (Option& option : subcommand.options) option.required = false;  // --list-devices needs none

    subcommand.run = [arguments] {
        const gpu::Api api = arguments->api == "opengl" ? gpu::Api::opengl : gpu::Api::vulkan;
        if (arguments->list_devices) {
            for (int index = 0; const std::string& name : gpu::device_names(api))
                std::cout << index++ << ": " << name << '\n';
            return exit_success;
        }
        if (arguments->input.path.empty() || arguments->output.path.empty())
            fail("FRAME and --output are required; see 'glassbox replay --help'");
        if (is_model_file(arguments->input.path))
            fail(arguments->input.path, ": a model's shaders are C++, so a driver can replay only frame files");
        const auto device = gpu::open_device(api, arguments->device);
        return draw_and_save(arguments->input, arguments->output, [&](const Frame& frame) {
            const auto replay = device->prepare(frame.passes);
            replay->run();
            return replay->read_back(frame.image());
        });
    };
    return subcommand;
}

}  // namespace glassbox::command
