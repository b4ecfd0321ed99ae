// Helps with a name that was mistyped.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glassbox {

/// "unknown WHAT 'word'; did you mean 'nearest'?", with all the choices if they are few.
std::string unknown_name_message(std::string_view what, std::string_view word,
                                 std::span<const std::string_view> choices);

template <class Map>
std::vector<std::string_view> keys_of(const Map& map) {
    std::vector<std::string_view> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.emplace_back(entry.first);
    return keys;
}

}  // namespace glassbox
