// contact_sheet OUT.png PICTURE...: pictures of one size in a grid, each captioned with its file's name.
#include "examples/harness/harness.hpp"
#include "examples/harness/layout.hpp"

int main(int argc, char** argv) {
    using namespace glassbox;
    if (argc < 3) fail("usage: contact_sheet OUT.png PICTURE...");
    const std::vector<std::filesystem::path> files(argv + 2, argv + argc);
    const int columns = 7, rows = (argc - 2 + columns - 1) / columns;
    const Image first = load_picture(files[0]);
    const Image sheet(Format::rgba8unorm, columns * first.width(), rows * first.height());
    for (int index = 0; const std::filesystem::path& file : files) {
        const Rect place = grid_cell(sheet, columns, rows, index++);
        paste(sheet, load_picture(file), place);
        print_caption(sheet, file.stem(), place, 1);
    }
    save_png(sheet, argv[1]);
    return 0;
}
