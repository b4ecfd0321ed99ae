// Writes random frames as files, for measure_envelope.py: one of each kind for each seed, the conventions in turn.
#include <iostream>

#include "pipeline/io/files.hpp"
#include "pipeline/names.hpp"
#include "raster/error.hpp"
#include "tests/conformance/random/random_frames.hpp"

int main(int argc, char** argv) {
    using namespace glassbox;
    const bool further = argc == 5 && std::string_view(argv[4]) == "--further-kinds";
    if (argc != 4 && !further) {
        std::cerr << "usage: write_random_frames FOLDER FIRST_SEED COUNT [--further-kinds]\n";
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    const int first = std::stoi(argv[2]), count = std::stoi(argv[3]);
    create_directories(folder);
    copy(testing::conformance_folder() / "shaders", folder / "shaders",
         std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
    for (const testing::FrameKind& kind : further ? testing::further_kinds() : testing::conformance_kinds())
        for (int seed = first; seed < first + count; ++seed) {
            const auto convention = static_cast<Convention>(seed % 3);
            write_file(folder / join_text(kind.name, "-", name_of(convention), "-", seed, ".json"),
                       testing::random_frame_text(kind.name, convention, seed));
        }
}
