#include "tools/inspector/file_watch.hpp"

#include <set>
#include <utility>

namespace glassbox::inspector {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return {last_write_time(file, missing), file_size(file, missing)};
}

void FileWatch::watch(std::span<const std::filesystem::path> files, bool neighbours) {
    constexpr std::size_t most_neighbours = 2000;
    std::set<std::filesystem::path> wanted(files.begin(), files.end());
    for (const std::filesystem::path& file : neighbours ? files : files.first(0)) {
        // A folder's own time changes when a file is made in it.
        const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
        if (!wanted.insert(folder).second) continue;
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end;
             entry != end && wanted.size() < files.size() + most_neighbours; entry.increment(error))
            wanted.insert(entry->path());
    }
    std::erase_if(stamps_, [&](const auto& entry) { return !wanted.contains(entry.first); });
    for (const std::filesystem::path& file : wanted) stamps_.try_emplace(file, stamp_of(file));
}

std::vector<std::filesystem::path> FileWatch::saved() {
    std::vector<std::filesystem::path> files;
    for (auto& [file, stamp] : stamps_)
        if (const Stamp now = stamp_of(file); std::exchange(stamp, now) != now) files.push_back(file);
    return files;
}

}  // namespace glassbox::inspector
