#include "tools/command/golden_options.hpp"

#include <chrono>
#include <iostream>

namespace glassbox::command {

golden::ReferenceOptions ReferenceArguments::options() const {
    golden::ReferenceOptions options{.profile = golden::profile_named(profile), .image = image, .threads = threads};
    if (subpixel_bits != 0) options.profile.subpixel_bits = subpixel_bits;
    if (subtexel_bits != 0) options.profile.subtexel_bits = subtexel_bits;
    options.profile.any_fill_rule |= any_fill_rule;
    if (size) options.size = {size->width, size->height};

    using Clock = std::chrono::steady_clock;
    options.progress = [last = Clock::now()](int done, int total) mutable {
        if (done > 1 && Clock::now() - last < std::chrono::seconds(3)) return;
        if (done > 1) std::cerr << "making the envelope: render " << done << " of " << total << '\n';
        last = Clock::now();
    };
    return options;
}

void add_reference_options(std::vector<Option>& options, ReferenceArguments& arguments) {
    const std::string group = "The device";
    options.push_back({.names = "--profile",
                       .value = &arguments.profile,
                       .help = "desktop (the default), or the minimum that OpenGL and Vulkan ask for",
                       .choices = golden::profile_names(),
                       .group = group});
    const auto add_bits = [&](const char* name, int* bits, const char* help) {
        options.push_back(
            {.names = name, .value = bits, .help = help, .value_name = "N", .range = {{4, 8}}, .group = group});
    };
    add_bits("--subpixel-bits", &arguments.subpixel_bits, "The precision of its vertex positions (desktop: 8)");
    add_bits("--subtexel-bits", &arguments.subtexel_bits, "The precision of its filter weights (desktop: 8)");
    options.push_back({.names = "--any-fill-rule",
                       .value = &arguments.any_fill_rule,
                       .help = "It may break ties on edges by another rule than top-left",
                       .group = group});
    options.push_back(image_option(arguments.image));
    options.push_back(size_option(arguments.size));
    options.push_back(threads_option(arguments.threads));
}

std::string counter(std::size_t number, std::size_t total) {
    return total > 1 ? join_text("[", number, "/", total, "] ") : "";
}

}  // namespace glassbox::command
