// The pictures that are compared. Like all of this library's plain interface, this is C++17 and shows no Eigen type.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace glassbox::golden {

/// 8192x8192. A comparison needs about 80 bytes a pixel.
inline constexpr std::size_t max_pixels = std::size_t{1} << 26;

/// What the numbers in a picture are. Golden files store these values.
enum class Kind : std::uint8_t {
    unorm8,         ///< RGBA codes, 0 to 255
    unorm16,        ///< RGBA codes, 0 to 65535
    real,           ///< linear RGBA
    depth_stencil,  ///< depth from 0 to 1, then the stencil value
};

/// The number that stands for full intensity.
constexpr float full_scale(Kind kind) {
    return kind == Kind::unorm8 ? 255.0F : kind == Kind::unorm16 ? 65535.0F : 1.0F;
}

using Pixel = std::array<float, 4>;

inline constexpr unsigned all_channels = 15, depth_channel = 1, stencil_channel = 2;

struct Picture {
    int width = 0, height = 0;
    Kind kind = Kind::unorm8;
    /// A bit for each channel that it holds. Colour always has four: those that a file lacks are (0, 0, 0, full).
    unsigned channels = all_channels;
    /// Row after row, from the top of the saved picture.
    std::vector<Pixel> pixels = {};

    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
    const Pixel& at(int x, int y) const { return pixels[index(x, y)]; }
    Pixel& at(int x, int y) { return pixels[index(x, y)]; }
    bool has(int channel) const { return (channels >> channel & 1U) != 0; }
};

/// All zeros. A size past the limit is an error.
Picture make_picture(int width, int height, Kind kind, unsigned channels = all_channels);

/// A PNG of any colour type and depth, an OpenEXR, a Radiance HDR or a JPEG. Nothing is rounded or dropped.
Picture read_picture(const std::filesystem::path& path);

/// How the bytes of a GPU's readback are laid out.
struct Readback {
    int width = 0, height = 0;
    /// One of readback_formats().
    std::string format = "rgba8unorm";
    /// Bytes from one row to the next; 0 if there is no padding.
    std::size_t row_pitch = 0;
    /// The first row is the bottom of the picture, as with glReadPixels.
    bool flipped = false;
};
std::vector<std::string> readback_formats();

/// The last row may lack its padding. Any other number of bytes is an error.
Picture from_readback(const void* bytes, std::size_t size, const Readback& layout);
/// Why `size` bytes cannot have this layout, or nothing if they can.
std::string readback_misfit(std::size_t size, const Readback& layout);

/// "64x32 8-bit picture"
std::ostream& operator<<(std::ostream& out, const Picture& picture);

}  // namespace glassbox::golden
