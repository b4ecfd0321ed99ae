#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

namespace glassbox::inspector {

/// Notices when files are saved, by their times and sizes.
class FileWatch {
public:
    /// Files that were already watched keep their last state, so a save that came in between is not missed.
    /// With `neighbours`, the other files in their folders are watched too.
    void watch(std::span<const std::filesystem::path> files, bool neighbours);
    /// Those that have changed since the last call.
    std::vector<std::filesystem::path> saved();

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace glassbox::inspector
