#include "tools/command/command.hpp"

int main(int argc, char** argv) {
    using namespace glassbox::command;
    const Subcommand program = {
        .name = "glassbox",
        .summary =
            "A software rasterizer that shows its work.\n"
            "Exit status: 0 success or match, 1 mismatch, 2 bad usage or input.",
        .examples = {"glassbox render frame.json -o frame.png", "glassbox render --help"},
    };
    const std::vector<Subcommand> subcommands = {
        render_subcommand(), explain_subcommand(),   view_subcommand(),
        replay_subcommand(), reference_subcommand(), compare_subcommand(),
    };
    return run_program(argc, argv, program, subcommands, GLASSBOX_VERSION);
}
