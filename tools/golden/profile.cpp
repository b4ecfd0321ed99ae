#include "pipeline/io/spelling.hpp"
#include "raster/error.hpp"
#include "tools/golden/golden.hpp"

namespace glassbox::golden {
namespace {

constexpr std::array<std::pair<std::string_view, Profile>, 2> named_profiles = {{
    {"desktop", {}},
    {"minimum",
     {.subpixel_bits = 4,
      .subtexel_bits = 4,
      .lod_below = 0.5F,
      .lod_above = 1,
      .blend_error = 1,
      .any_fill_rule = true}},
}};

}  // namespace

bool operator==(const Profile& a, const Profile& b) {
    const auto fields = [](const Profile& p) {
        return std::tie(p.subpixel_bits, p.subtexel_bits, p.lod_below, p.lod_above, p.blend_error, p.any_fill_rule);
    };
    return fields(a) == fields(b);
}

Profile profile_named(std::string_view name) {
    for (const auto& [known, profile] : named_profiles)
        if (known == name) return profile;
    fail(unknown_name_message("profile", name, keys_of(named_profiles)));
}

std::vector<std::string> profile_names() {
    const std::vector<std::string_view> names = keys_of(named_profiles);
    return {names.begin(), names.end()};
}

}  // namespace glassbox::golden
