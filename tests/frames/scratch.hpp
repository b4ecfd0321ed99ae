// A folder for one test's files.
#pragma once

#include <unistd.h>

#include <catch2/catch.hpp>
#include <glassbox/glassbox.hpp>

#include "pipeline/io/files.hpp"

namespace glassbox::testing {

inline const std::filesystem::path source_folder = GLASSBOX_SOURCE_DIR;
inline const std::filesystem::path every_key_frame = source_folder / "tests/frames/data/every_key.json";

class Scratch {
public:
    Scratch() : path_(std::filesystem::temp_directory_path() / join_text("glassbox-frames-", ::getpid())) {
        create_directories(path_);
    }
    Scratch(const Scratch&) = delete;
    ~Scratch() { remove_all(path_); }

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

    std::filesystem::path put(std::string_view name, std::string_view bytes) const {
        create_directories((path_ / name).parent_path());
        write_file(path_ / name, bytes);
        return path_ / name;
    }
    std::ptrdiff_t count() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::filesystem::path path_;
};

/// Empty, with a warning, where the public assets are not beside the checkout.
inline std::filesystem::path asset(std::string_view name) {
    std::filesystem::path path = source_folder / "../shared/assets" / name;
    if (exists(path)) return path;
    WARN("skipped: there is no " << path);
    return {};
}

}  // namespace glassbox::testing
