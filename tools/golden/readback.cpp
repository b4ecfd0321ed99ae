#include <cstring>

#include "pipeline/io/spelling.hpp"
#include "raster/error.hpp"
#include "raster/format.hpp"
#include "tools/golden/picture.hpp"

namespace glassbox::golden {
namespace {

enum class RawNumber : std::uint8_t { byte, unorm16, half, single, depth16, depth24 };

/// One number of a pixel: its first byte, and the channel that it fills.
struct RawField {
    RawNumber number;
    int offset, channel;
};

struct RawFormat {
    std::string_view name;
    Kind kind;
    std::size_t bytes;
    std::vector<RawField> fields;
};

RawFormat raw_color(std::string_view name, Kind kind, RawNumber number, std::initializer_list<int> channels) {
    const int size = number == RawNumber::byte ? 1 : number == RawNumber::single ? 4 : 2;
    RawFormat format{name, kind, size * channels.size(), {}};
    for (const int channel : channels)
        format.fields.push_back({number, size * static_cast<int>(format.fields.size()), channel});
    return format;
}

const std::vector<RawFormat>& raw_formats() {
    using enum RawNumber;
    static const std::vector<RawFormat> table = {
        raw_color("rgba8unorm", Kind::unorm8, byte, {0, 1, 2, 3}),
        raw_color("bgra8unorm", Kind::unorm8, byte, {2, 1, 0, 3}),
        raw_color("rgb8unorm", Kind::unorm8, byte, {0, 1, 2}),
        raw_color("rg8unorm", Kind::unorm8, byte, {0, 1}),
        raw_color("r8unorm", Kind::unorm8, byte, {0}),
        raw_color("rgba16unorm", Kind::unorm16, unorm16, {0, 1, 2, 3}),
        raw_color("rgba16float", Kind::real, half, {0, 1, 2, 3}),
        raw_color("rg16float", Kind::real, half, {0, 1}),
        raw_color("rgba32float", Kind::real, single, {0, 1, 2, 3}),
        raw_color("r32float", Kind::real, single, {0}),
        {"depth16unorm", Kind::depth_stencil, 2, {{depth16, 0, 0}}},
        {"depth32float", Kind::depth_stencil, 4, {{single, 0, 0}}},
        {"stencil8", Kind::depth_stencil, 1, {{byte, 0, 1}}},
        // These name the parts of a 32-bit word from its high bits down.
        {"x8-depth24", Kind::depth_stencil, 4, {{depth24, 0, 0}}},
        {"stencil8-depth24", Kind::depth_stencil, 4, {{depth24, 0, 0}, {byte, 3, 1}}},
        {"depth24-stencil8", Kind::depth_stencil, 4, {{depth24, 1, 0}, {byte, 0, 1}}},
    };
    return table;
}

const RawFormat& raw_format(const Readback& layout) {
    std::vector<std::string_view> names;
    for (const RawFormat& format : raw_formats()) {
        if (format.name == layout.format) return format;
        names.push_back(format.name);
    }
    fail(unknown_name_message("readback format", layout.format, names));
}

float read_raw_number(RawNumber number, const std::uint8_t* at) {
    const auto little_endian = [at](std::size_t bytes) {
        std::uint32_t word = 0;
        std::memcpy(&word, at, bytes);
        return word;
    };
    switch (number) {
        case RawNumber::byte: return *at;
        case RawNumber::unorm16: return static_cast<float>(little_endian(2));
        case RawNumber::half: return from_half(little_endian(2));
        case RawNumber::single: return as_float(little_endian(4));
        case RawNumber::depth16: return decode_depth(info_of(Format::depth16unorm), as_int(little_endian(2)));
        case RawNumber::depth24: break;
    }
    return decode_depth(info_of(Format::depth24plus_stencil8), as_int(little_endian(3)));
}

std::size_t pitch_of(const Readback& layout, const RawFormat& format) {
    const std::size_t row = format.bytes * layout.width;
    if (layout.row_pitch != 0 && layout.row_pitch < row)
        fail("a row pitch of ", layout.row_pitch, " bytes is less than the ", row, " in a row of ", layout.width, " ",
             format.name, " pixels");
    if (layout.row_pitch > std::size_t{1} << 30) fail("a row pitch of ", layout.row_pitch, " bytes is over 1 GiB");
    return std::max(layout.row_pitch, row);
}

}  // namespace

std::vector<std::string> readback_formats() {
    std::vector<std::string> names;
    for (const RawFormat& format : raw_formats()) names.emplace_back(format.name);
    return names;
}

std::string readback_misfit(std::size_t size, const Readback& layout) {
    const RawFormat& format = raw_format(layout);
    const std::size_t pitch = pitch_of(layout, format), padded = pitch * layout.height;
    if (size == padded || size == padded - pitch + format.bytes * layout.width) return {};

    std::string text = join_text("the readback has ", size, " bytes, but ", layout.width, "x", layout.height, " ",
                                 format.name, " with a row pitch of ", pitch, " has ", padded);
    if (layout.height > 0 && size % layout.height == 0 && size > format.bytes * layout.width * layout.height)
        text += join_text("; a row pitch of ", size / layout.height, " would fit");
    return text;
}

Picture from_readback(const void* bytes, std::size_t size, const Readback& layout) {
    if (const std::string misfit = readback_misfit(size, layout); !misfit.empty()) fail(misfit);
    const RawFormat& format = raw_format(layout);
    const std::size_t pitch = pitch_of(layout, format);
    const bool color = format.kind != Kind::depth_stencil;

    Picture picture = make_picture(layout.width, layout.height, format.kind, color ? all_channels : 0);
    for (const RawField& field : format.fields) picture.channels |= 1U << field.channel;
    for (int y = 0; y < layout.height; ++y) {
        const auto* from =
            static_cast<const std::uint8_t*>(bytes) + pitch * (layout.flipped ? layout.height - 1 - y : y);
        for (int x = 0; x < layout.width; ++x, from += format.bytes) {
            Pixel& pixel = picture.at(x, y);
            if (color) pixel[3] = full_scale(format.kind);
            for (const RawField& field : format.fields)
                pixel[field.channel] = read_raw_number(field.number, from + field.offset);
        }
    }
    return picture;
}

}  // namespace glassbox::golden
