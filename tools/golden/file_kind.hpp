// Telling apart the files that a comparison may be given.
#pragma once

#include "tools/golden/picture.hpp"

namespace glassbox::golden {

/// Of several files with one name, the first kind in this order is the one to judge by.
enum class FileKind : std::uint8_t { golden, frame, picture, other };

/// By content. A damaged file or a Git LFS pointer goes by its extension, so that loading it reports the fault.
FileKind kind_of_file(const std::filesystem::path& path);

/// The bytes of a file. A Git LFS pointer in its place is an error.
std::string read_real_file(const std::filesystem::path& path);

/// read_picture() for bytes in memory, which `source` names in messages.
Picture picture_from_bytes(std::string_view bytes, const std::string& source);

}  // namespace glassbox::golden
