// Images: what passes draw to and shaders sample.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "raster/format.hpp"

namespace glassbox {

inline constexpr int max_image_size = 16384, max_layers = 2048, max_samples = 8;
inline constexpr std::size_t max_image_bytes = std::size_t{1} << 32;

struct ImageInfo {
    Format format = Format::rgba8unorm;
    int width = 0, height = 0;
    int layers = 1;
    /// Each six layers are the faces +X -X +Y -Y +Z -Z of a cube.
    bool cube = false;
    int levels = 1;
    int samples = 1;
    /// For messages.
    std::string name = {};
};

/// The number of mip levels down to 1x1.
constexpr int full_mip_chain(int width, int height) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(max(width, height))));
}

/// The address of one texel. Row 0 is the first in memory.
struct Texel {
    int x = 0, y = 0, layer = 0, level = 0, sample = 0;
};

/// Where a saved picture shows row 0.
enum class RowOrder : std::uint8_t { top_down, bottom_up };

/// A handle, as on a GPU: copies share their texels, and clone() makes new ones. A new image holds zeros.
/// Each word of each sample has a plane to itself; a plane holds the levels, a level the layers, a layer the rows.
class Image {
public:
    Image() = default;
    explicit Image(ImageInfo info);
    Image(Format format, int width, int height) : Image(ImageInfo{format, width, height}) {}

    explicit operator bool() const { return storage_ != nullptr; }
    /// The same image, not merely equal texels: see same_texels().
    bool operator==(const Image& other) const = default;

    const ImageInfo& info() const { return storage_->info; }
    const FormatInfo& format() const { return info_of(info().format); }
    int width(int level = 0) const { return max(info().width >> level, 1); }
    int height(int level = 0) const { return max(info().height >> level, 1); }

    /// A pass sets this on its targets, from its convention.
    RowOrder row_order() const { return storage_->row_order; }
    void set_row_order(RowOrder order) const { storage_->row_order = order; }

    /// Linear colour, or depth in the first channel. These check the address.
    Vector4f read(const Texel& at) const;
    void write(const Texel& at, const Vector4f& value) const;
    std::uint8_t read_stencil(const Texel& at) const;

    std::uint32_t* plane(int word = 0, int sample = 0) const {
        return storage_->words + static_cast<std::size_t>(sample * format().words + word) * storage_->plane_size;
    }
    /// Where each level starts in a plane.
    const std::array<std::int32_t, 16>& level_starts() const { return storage_->level_starts; }
    /// The stored word, unchecked. Its row runs on from here, and the next row follows that.
    std::uint32_t& word(const Texel& at, int word = 0) const {
        return plane(
            word, at.sample)[level_starts()[at.level] + (at.layer * height(at.level) + at.y) * width(at.level) + at.x];
    }
    /// Every plane, end to end.
    std::span<std::uint32_t> words() const {
        return {plane(), storage_->plane_size * static_cast<std::size_t>(info().samples * format().words)};
    }

    Image clone() const;

private:
    struct Storage {
        ImageInfo info;
        RowOrder row_order = RowOrder::top_down;
        std::array<std::int32_t, 16> level_starts{};
        std::size_t plane_size = 0;
        std::unique_ptr<void, void (*)(void*)> memory{nullptr, std::free};
        std::uint32_t* words = nullptr;
    };
    void check(const Texel& at) const;

    std::shared_ptr<Storage> storage_;
};

/// The same shape, format and bits.
bool same_texels(const Image& a, const Image& b);

/// Fills every level from level 0 by 2x2 averages in linear light. A level is rounded only as it is stored.
/// Along an odd side the footprints overlap, so that every texel counts equally.
void generate_mipmaps(const Image& image);

}  // namespace glassbox
