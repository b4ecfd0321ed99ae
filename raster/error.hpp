// How glassbox tells a user about a mistake: one exception type, whose message names the place and the cause.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace glassbox {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Parts>
std::string join_text(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
    throw Error(join_text(parts...));
}

}  // namespace glassbox
