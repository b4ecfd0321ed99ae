#include "tools/command/watching.hpp"

namespace glassbox::command {

Subcommand render_subcommand() {
    struct Arguments {
        InputArguments input;
        OutputArguments output;
        WatchArguments watch;
        bool scalar = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Subcommand subcommand = {
        .name = "render",
        .summary = "Draw a frame file, a folder of them, or a model, and save the picture",
        .examples = {"glassbox render frame.json -o frame.png", "glassbox render frame.json --image depth -o depth.exr",
                     "glassbox render frame.json --stats --view overdraw -o overdraw.png",
                     "glassbox render frames/ -o pictures/", "glassbox render model.glb --size 1920x1080 -o model.png"},
    };
    add_input_options(subcommand.options, arguments->input);
    for (Option& option : subcommand.options)
        if (option.names == "INPUT") option.help = "A frame file, a folder of them, .gltf, .glb or .obj";
    add_output_options(subcommand.options, arguments->output);
    subcommand.options.push_back(
        {"--scalar", &arguments->scalar, "One primitive at a time, on plain floats: slower, and the same bits"});
    add_watch_options(subcommand.options, arguments->watch);

    subcommand.run = [arguments] {
        return render_and_save(arguments->input, arguments->output, arguments->watch,
                               arguments->scalar ? Schedule::in_order : Schedule::tiled);
    };
    return subcommand;
}

}  // namespace glassbox::command
