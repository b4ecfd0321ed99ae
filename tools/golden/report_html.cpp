// The HTML report. report.html has its style and script; this fills in the cases.
#include <fmt/format.h>

#include "pipeline/io/pictures.hpp"
#include "report_page.hpp"
#include "tools/golden/deflate.hpp"
#include "tools/golden/report_parts.hpp"
#include "tools/golden/rule.hpp"
#include "tools/golden/suite.hpp"

namespace glassbox::golden {
namespace {

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        std::uint32_t group = 0;
        for (std::size_t b = 0; b < count; ++b) group |= static_cast<std::uint8_t>(bytes[i + b]) << (16 - 8 * b);
        for (std::size_t d = 0; d < 4; ++d) text += d <= count ? digits[group >> (18 - 6 * d) & 63] : '=';
    }
    return text;
}

/// An opaque PNG in which pixel i is color_of(i).
std::string html_image(std::string_view layer, const Picture& size,
                       const std::function<Vector3f(std::size_t)>& color_of) {
    const Image image(Format::rgba8unorm, size.width, size.height);
    const std::span<std::uint32_t> words = image.words();
    for (std::size_t i = 0; i < words.size(); ++i) {
        const Vector3f color = color_of(i);
        words[i] = encode(image.format(), Vector4f(color.x(), color.y(), color.z(), 1))[0];
    }
    return fmt::format(R"(<img alt="{0}" data-layer="{0}" width="{1}" height="{2}" src="data:image/png;base64,{3}">)",
                       layer, size.width, size.height, base64(encode_png(image)));
}

/// One way to look at a picture: as colour, or one channel as grey from `black` to `white`.
struct ReportLayer {
    const char* name;
    int channel;
    float black, white;

    Vector3f color(const Picture& picture, std::size_t i) const {
        const Pixel& pixel = picture.pixels[i];
        if (channel >= 0) return Vector3f::Constant((pixel[channel] - black) / (white - black));
        return Vector3f(pixel[0], pixel[1], pixel[2]) / full_scale(picture.kind);
    }
};

std::vector<ReportLayer> layers_of(const Picture& expected, const Picture& actual) {
    const auto stretched = [&](const char* name, int channel) {
        const auto [low, high] =
            std::ranges::minmax(expected.pixels, {}, [&](const Pixel& p) { return rank(p[channel]); });
        const bool flat = !(low[channel] < high[channel]);
        return ReportLayer{name, channel, flat ? 0 : low[channel], flat ? max(high[channel], 1.0F) : high[channel]};
    };
    const auto is_opaque = [](const Picture& picture) {
        return std::ranges::all_of(picture.pixels, [&](const Pixel& p) { return p[3] == full_scale(picture.kind); });
    };
    std::vector<ReportLayer> layers;
    if (expected.kind == Kind::depth_stencil) {
        if (expected.has(0) && actual.has(0)) layers.push_back(stretched("depth", 0));
        if (expected.has(1) && actual.has(1)) layers.push_back(stretched("stencil", 1));
        return layers;
    }
    layers.push_back({"colour", -1, 0, 1});
    if (!is_opaque(expected) || !is_opaque(actual)) layers.push_back({"alpha", 3, 0, full_scale(expected.kind)});
    return layers;
}

std::string html_figure(std::string_view name, const Picture& picture, const std::string& images) {
    return fmt::format(
        R"(<figure class="{0}"><figcaption><b>{0}</b> {1}x{2}</figcaption><div class="pane">{3}</div></figure>)", name,
        picture.width, picture.height, images);
}

std::string html_figure(std::string_view name, const Picture& picture, const std::vector<ReportLayer>& layers) {
    std::string images;
    for (const ReportLayer& layer : layers)
        images += html_image(layer.name, picture, [&](std::size_t i) { return layer.color(picture, i); });
    return html_figure(name, picture, images);
}

/// The colours are those of the legend in report.html.
std::string html_difference(const Comparison& comparison, const Verdict& verdict, const ReportLayer& backdrop) {
    const Picture& expected = comparison.expected();
    const auto tile_of = [&](std::size_t i) {
        return i / expected.width / tile_size * tiles_across(expected.width) + i % expected.width / tile_size;
    };
    std::vector<bool> bad_tiles(tile_of(expected.pixels.size() - 1) + 1);
    for (const Position& corner : verdict.bad_tiles) bad_tiles[tile_of(expected.index(corner.x, corner.y))] = true;

    return html_figure("difference", expected, html_image("difference", expected, [&](std::size_t i) -> Vector3f {
                           const Standing standing = comparison.standing(i);
                           if (standing.outlier) return {1, 0.15F, 0.15F};
                           if (standing.differs && standing.unstable && bad_tiles[tile_of(i)]) return {1, 0.75F, 0};
                           if (standing.differs) return {0.2F, 0.4F, 0.7F};
                           if (standing.unstable) return {0.1F, 0.35F, 0.2F};
                           return Vector3f::Constant(0.25F * saturate(backdrop.color(expected, i).mean()));
                       }));
}

/// Expected, actual, and for an envelope low and high: a plane for each channel, of bytes if they suffice.
std::string html_values(const Comparison& comparison, const Verdict& verdict) {
    std::vector<const std::vector<Pixel>*> lists = {&comparison.expected().pixels, &comparison.actual().pixels};
    const Envelope& envelope = comparison.golden().pixels;
    if (verdict.has_envelope) lists.insert(lists.end(), {&envelope.low, &envelope.high});
    const auto is_code = [](float value) { return value >= 0 && value <= 255 && value == floor(value); };
    const bool bytes = std::ranges::all_of(lists, [&](const std::vector<Pixel>* list) {
        return std::ranges::all_of(*list, [&](const Pixel& pixel) { return std::ranges::all_of(pixel, is_code); });
    });

    std::string planes;
    for (const std::vector<Pixel>* list : lists)
        for (int c = 0; c < 4; ++c) {
            if (!comparison.judges(c)) continue;
            for (const Pixel& pixel : *list) {
                if (bytes) {
                    planes += static_cast<char>(static_cast<int>(pixel[c]));
                } else {
                    planes.append(reinterpret_cast<const char*>(&pixel[c]), sizeof(float));
                }
            }
        }
    return fmt::format(R"( data-channels="{}" data-type="{}" data-values="{}")", std::popcount(verdict.channels),
                       bytes ? "byte" : "float", base64(deflated(planes)));
}

}  // namespace

std::string html_pictures(const Golden& golden, const Picture& actual, const Verdict& verdict) {
    if (!verdict.misfit.empty())
        return fmt::format(R"(<div class="viewer">{}{}</div>)",
                           html_figure("expected", golden.exact, layers_of(golden.exact, golden.exact)),
                           html_figure("actual", actual, layers_of(actual, actual)));

    const Comparison comparison(golden, actual);
    const std::vector<ReportLayer> layers = layers_of(comparison.expected(), comparison.actual());
    const std::string worst =
        verdict.worst ? fmt::format(R"( data-worst="{},{}")", verdict.worst->x, verdict.worst->y) : "";
    return fmt::format(R"(<div class="viewer"{}{}>{}{}{}</div>)", worst, html_values(comparison, verdict),
                       html_figure("expected", comparison.expected(), layers),
                       html_figure("actual", comparison.actual(), layers),
                       html_difference(comparison, verdict, layers[0]));
}

std::string html_report(const Suite& suite) {
    std::string body = fmt::format("<h1 class=\"{}\">{}</h1>\n", suite.passed() ? "match" : "mismatch", totals(suite));
    int listed = 0;
    for (const Status status : {Status::error, Status::mismatch, Status::known_failure, Status::updated, Status::match})
        for (const Result& result : suite.results()) {
            if (result.status != status) continue;
            const bool open = ++listed <= 8 && (status != Status::match || suite.results().size() == 1);
            const std::string text = describe(result);
            const std::size_t first_line = text.find('\n');
            body += fmt::format("<details{}><summary class=\"{}\">{}</summary>\n{}<pre>{}</pre></details>\n",
                                open ? " open" : "", status_name(status), markup_text(text.substr(0, first_line)),
                                result.html_pictures, markup_text(text.substr(first_line + 1)));
        }
    constexpr std::string_view slot = "<!-- cases -->";
    std::string page(report_page);
    return page.replace(page.find(slot), slot.size(), body);
}

}  // namespace glassbox::golden
