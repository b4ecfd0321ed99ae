#include "tools/golden/file_kind.hpp"

#include <fstream>

#include "pipeline/io/files.hpp"
#include "pipeline/io/frame.hpp"
#include "pipeline/io/pictures.hpp"
#include "raster/error.hpp"
#include "tools/golden/golden.hpp"

namespace glassbox::golden {
namespace {

bool is_lfs_pointer(std::string_view bytes) {
    return bytes.substr(0, 64).find("version https://git-lfs") != std::string_view::npos;
}

}  // namespace

FileKind kind_of_file(const std::filesystem::path& path) {
    std::string start(64, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (is_golden(start)) return FileKind::golden;
    if (is_picture(start)) return FileKind::picture;

    const std::string extension = lowercase_extension(path);
    if (extension == ".json") return is_lfs_pointer(start) || is_frame_file(path) ? FileKind::frame : FileKind::other;
    if (extension == ".png" || extension == ".exr") return FileKind::picture;
    return extension == ".golden" || is_lfs_pointer(start) ? FileKind::golden : FileKind::other;
}

std::string read_real_file(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    if (is_lfs_pointer(bytes)) fail(path.string(), " is a Git LFS pointer, not the file itself: run `git lfs pull`");
    return bytes;
}

}  // namespace glassbox::golden
