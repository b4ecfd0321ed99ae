// Mip chains. Each level is made from the unrounded one before it, a row at a time, so errors do not pile up.
#include <algorithm>
#include <vector>

#include "raster/image.hpp"

namespace glassbox {
namespace {

/// A row of linear colours, a channel at a time, padded for whole lanes.
struct FloatRow {
    std::array<std::vector<float>, 4> channel;

    explicit FloatRow(int width) { channel.fill(std::vector<float>(width + 2 * lane_count + 2)); }
    Vec4<Lanes> load(int x) const {
        return make_vector<4>([&](int i) { return Lanes::load(&channel[i][x]); });
    }
    void store(int x, const Vec4<Lanes>& color) {
        for (int i = 0; i < 4; ++i) color(i).store(&channel[i][x]);
    }
};

/// The mean of the texels under texel `index` of the next level, which start at 2 * index. An even side has two of
/// them. An odd side has three, the outer ones shared with the neighbours.
template <class Texels>
Vec4<Lanes> box_filter(int size, const Lanes& index, const Texels& texel) {
    if (size == 1) return texel(0);
    if (size % 2 == 0) return texel(0) * 0.5F + texel(1) * 0.5F;
    const float half = to_float(size / 2), total = to_float(size);
    return texel(0) * Lanes((half - index) / total) + texel(1) * (half / total) +
           texel(2) * Lanes((index + 1.0F) / total);
}

class MipChain {
public:
    MipChain(const Image& image, int layer) : image_(image), layer_(layer), merged_(image.width()) {
        for (int level = 0; level < image.info().levels; ++level) {
            const FloatRow row(image.width(level));
            recent_.push_back({row, row, row});
        }
    }

    GLASSBOX_FLATTEN void add_top_row(int y) {
        const FormatInfo& format = image_.format();
        for (int x = 0; x < image_.width(); x += lane_count) {
            TexelWords<Lanes> stored{0U, 0U, 0U, 0U};
            for (int i = 0; i < format.words; ++i) stored[i] = WordLanes::load(&image_.word({x, y, layer_}, i));
            row(0, y).store(x, decode<Lanes>(format, stored));
        }
        // A row of the next level is due when the last of the rows under it has come.
        for (int level = 0; level + 1 < image_.info().levels; ++level) {
            const int height = image_.height(level), first = y - (height == 1 ? 0 : height % 2 == 0 ? 1 : 2);
            if (first < 0 || first % 2 != 0) break;
            y = first / 2;
            make_row(level + 1, y);
        }
    }

private:
    FloatRow& row(int level, int y) { return recent_[level][y % 3]; }

    void make_row(int level, int y) {
        const int above = level - 1, width = image_.width(level);
        for (int x = 0; x < image_.width(above); x += lane_count)
            merged_.store(
                x, box_filter(image_.height(above), to_float(y), [&](int i) { return row(above, 2 * y + i).load(x); }));

        for (int x = 0; x < width; x += lane_count) {
            const Vec4<Lanes> color = box_filter(image_.width(above), to_float(x + lane_numbers()), [&](int i) {
                return make_vector<4>([&](int c) { return load_every_other(&merged_.channel[c][2 * x + i]); });
            });
            row(level, y).store(x, color);
            const TexelWords<Lanes> stored = encode(image_.format(), color);
            for (int i = 0; i < image_.format().words; ++i)
                std::copy_n(stored[i].data(), min(lane_count, width - x), &image_.word({x, y, layer_, level}, i));
        }
    }

    const Image& image_;
    int layer_;
    FloatRow merged_;
    /// The last three rows of each level.
    std::vector<std::array<FloatRow, 3>> recent_;
};

}  // namespace

void generate_mipmaps(const Image& image) {
    if (image.info().levels == 1) return;
    for (int layer = 0; layer < image.info().layers; ++layer) {
        MipChain chain(image, layer);
        for (int y = 0; y < image.height(); ++y) chain.add_top_row(y);
    }
}

}  // namespace glassbox
