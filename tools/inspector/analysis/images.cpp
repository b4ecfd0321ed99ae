#include "tools/inspector/analysis/images.hpp"

#include <set>

#include "pipeline/shading/depth.hpp"
#include "pipeline/trace/words.hpp"
#include "raster/resolve.hpp"

namespace glassbox::inspector {
namespace {

TexelWords<float> words_at(const Image& texels, std::size_t index) {
    TexelWords<float> words{};
    for (int i = 0; i < texels.format().words; ++i) words[i] = texels.plane(i)[index];
    return words;
}

/// Three numbers for the screen's red, green and blue. sRGB codes stay encoded, as a saved picture has them.
Vector3f shown_value(const Image& texels, std::size_t index, Channel channel) {
    const TexelWords<float> words = words_at(texels, index);
    if (channel == Channel::stencil) return Vector3f::Constant(to_float(as_int(words[stencil_word])));
    const FormatInfo& format = texels.format();
    const Vector4f value =
        decode<float>(format.encoding == Encoding::srgb8 ? info_of(Format::rgba8unorm) : format, words);
    switch (channel) {
        case Channel::color: return format.channels == 1 ? Vector3f::Constant(value.x()) : Vector3f(value.head<3>());
        case Channel::decoded_normal: return decode_depth_normal(value).normal;
        case Channel::decoded_depth: return Vector3f::Constant(decode_depth_normal(value).depth01);
        case Channel::depth: return Vector3f::Constant(value.x());
        default: return Vector3f::Constant(value(static_cast<int>(channel) - static_cast<int>(Channel::red)));
    }
}

ValueRange range_of_values(const Image& texels, Channel channel) {
    // What is still as it was cleared would crowd everything else into one shade.
    const bool is_depth = channel == Channel::depth || channel == Channel::decoded_depth;
    ValueRange range{infinity, -infinity};
    for (std::size_t i = 0; i < std::size_t{1} * texels.width() * texels.height(); ++i) {
        const Vector3f value = shown_value(texels, i, channel);
        if (!value.allFinite() || (is_depth && !(value.x() > 0 && value.x() < 1))) continue;
        range = {min(range.low, value.minCoeff()), max(range.high, value.maxCoeff())};
    }
    if (range.low < range.high) return range;
    return range.low == range.high ? ValueRange{min(range.low, 0.0F), max(range.high, 1.0F)} : ValueRange{};
}

/// Sixteen times as fine as the codes that it gives, which the steep start of the curve needs.
const std::array<std::uint8_t, 4096>& srgb_codes() {
    static const auto table = [] {
        std::array<std::uint8_t, 4096> codes{};
        for (int i = 0; i < 4096; ++i) codes[i] = to_unorm8(linear_to_srgb(to_float(i) / 4095));
        return codes;
    }();
    return table;
}

void paint_values(const Display& display) {
    constexpr std::uint32_t opaque = 0xff000000;
    const Image& texels = display.snapshot->texels;
    const std::span<std::uint32_t> pixels = display.picture.words();
    if (texels.format().is_8_bit() && texels.format().channels > 1 && display.channel == Channel::color &&
        display.range == ValueRange{}) {
        std::ranges::transform(texels.words(), pixels.begin(), [](std::uint32_t word) { return word | opaque; });
        return;
    }
    const float low = display.range.low, scale = 1 / (display.range.high - low);
    const auto code = [&, &curve = srgb_codes()](float value) -> std::uint32_t {
        const float share = saturate((value - low) * scale);
        return display.srgb ? curve[round_to_int(share * 4095)] : to_unorm8(share);
    };
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const Vector3f value = shown_value(texels, i, display.channel);
        pixels[i] = code(value.x()) | code(value.y()) << 8 | code(value.z()) << 16 | opaque;
    }
}

}  // namespace

std::vector<NamedImage> list_images(const Frame& frame) {
    std::map<const std::uint32_t*, std::string> given;
    for (const auto& [name, image] : frame.images)
        if (image) given[image.plane()] = name;

    std::vector<NamedImage> list;
    std::set<const std::uint32_t*> listed;
    std::map<std::string, int> uses;
    const auto add = [&](const Image& image, int pass, const auto&... fallback) {
        if (!image || !listed.insert(image.plane()).second) return;
        std::string name = given.contains(image.plane()) ? given[image.plane()] : image.info().name;
        if (name.empty()) name = join_text(fallback...);
        if (const int use = ++uses[name]; use > 1) name += join_text(" (", use, ")");
        list.push_back({name, image, pass});
    };
    for (int index = 0; const Pass& pass : frame.passes) {
        const std::string owner = pass.name.empty() ? join_text("pass ", index) : pass.name;
        for (const ColorTarget& target : pass.color) {
            add(target.image, index, owner, " colour");
            add(target.resolve, index, owner, " resolved");
        }
        add(pass.depth_stencil.image, index++, owner, " depth");
    }
    for (const Pass& pass : frame.passes)
        for (const Draw& draw : pass.draws)
            for (const ShaderPointer& shader :
                 {draw.program.vertex(), draw.program.geometry(), draw.program.fragment()})
                if (shader)
                    for (const auto& [name, texture] : shader->textures()) add(texture.image, -1, name);
    for (const auto& [name, image] : frame.images) add(image, -1, name);
    return list;
}

Snapshot take_snapshot(const NamedImage& source, int layer, int level, int sample) {
    const Image& image = source.image;
    const FormatInfo& format = image.format();
    const int samples = image.info().samples;
    Snapshot copy{source, clamp(layer, 0, image.info().layers - 1), clamp(level, 0, image.info().levels - 1),
                  clamp(sample, -1, samples - 1)};
    const int width = image.width(copy.level), height = image.height(copy.level);
    copy.texels = Image(image.info().format, width, height);
    copy.flipped = image.row_order() == RowOrder::bottom_up;

    const bool averaged = samples > 1 && copy.sample < 0 && !format.is_depth();
    for (int y = 0; y < height; ++y) {
        std::array<std::array<const std::uint32_t*, 4>, max_samples> from{};
        std::array<std::uint32_t*, 4> to{};
        for (int word = 0; word < format.words; ++word) {
            to[word] = &copy.texels.word({0, y}, word);
            for (int s = 0; s < samples; ++s)
                from[s][word] = &image.word({0, copy.flipped ? height - 1 - y : y, copy.layer, copy.level, s}, word);
            if (!averaged) std::copy_n(from[max(copy.sample, 0)][word], width, to[word]);
        }
        for (int x = 0; averaged && x < width; ++x) {
            const auto mean = resolve<float>(format, samples, [&](int s, int word) { return from[s][word][x]; });
            for (int word = 0; word < format.words; ++word) to[word][x] = mean[word];
        }
    }
    return copy;
}

bool has_channel(const FormatInfo& format, Channel channel) {
    if (channel == Channel::stencil) return format.has_stencil();
    if (channel == Channel::depth || format.is_depth()) return channel == Channel::depth && format.is_depth();
    if (channel >= Channel::decoded_normal) return &format == &info_of(Format::rgba8unorm);
    return static_cast<int>(channel) <= format.channels;
}

Display make_display(const std::shared_ptr<const Snapshot>& snapshot, const Look& look) {
    const Image& texels = snapshot->texels;
    const FormatInfo& format = texels.format();
    Display display{snapshot, Image(Format::rgba8unorm, texels.width(), texels.height())};
    const Channel channel = display.channel = has_channel(format, look.channel) ? look.channel
                                              : format.is_depth()               ? Channel::depth
                                                                                : Channel::color;
    const bool has_no_scale = format.is_depth() || channel == Channel::decoded_depth;
    if (look.range) {
        display.range = *look.range;
    } else if (look.fit_range || has_no_scale) {
        display.range = range_of_values(texels, channel);
    } else if (channel == Channel::decoded_normal) {
        display.range = {-1, 1};
    }
    // Light on its way to a later pass is linear. The output is shown as its PNG would be.
    display.srgb = !format.is_8_bit() && !format.is_depth() &&
                   look.srgb.value_or(!snapshot->is_output && format.channels == 4 && channel != Channel::alpha);
    paint_values(display);
    return display;
}

std::vector<std::string> Display::numbers_at(int x, int y) const {
    const Image& texels = snapshot->texels;
    const FormatInfo& format = texels.format();
    const std::size_t index = std::size_t{1} * y * texels.width() + x;
    const Vector3f shown = shown_value(texels, index, channel);
    if (channel == Channel::decoded_normal)
        return {trace::number_text(shown.x()), trace::number_text(shown.y()), trace::number_text(shown.z())};
    if (channel >= Channel::depth) return {trace::exact_text(shown.x())};

    const TexelWords<float> words = words_at(texels, index);
    std::vector<std::string> numbers;
    for (int i = 0; i < format.channels; ++i) {
        if (channel != Channel::color && i != static_cast<int>(channel) - static_cast<int>(Channel::red)) continue;
        numbers.push_back(format.is_8_bit() ? std::to_string(words[0] >> 8 * i & 255)
                                            : trace::number_text(decode<float>(format, words)(i)));
    }
    return numbers;
}

}  // namespace glassbox::inspector
