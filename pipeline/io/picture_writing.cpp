#include <libdeflate.h>

#include <cstdlib>
#include <memory>

#include "pipeline/io/files.hpp"
#include "pipeline/io/picture_texels.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "raster/error.hpp"

namespace glassbox {
namespace {

/// In the place of stb_image_write's own compressor, which takes longer than rendering the picture does.
unsigned char* deflate_for_stb(unsigned char* bytes, int size, int* packed_size, int /*quality*/) {
    constexpr int fastest = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* packed = static_cast<unsigned char*>(std::malloc(room));
    if (packed != nullptr)
        *packed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), bytes, size, packed, room));
    return packed;
}

}  // namespace
}  // namespace glassbox

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS glassbox::deflate_for_stb
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#include <stb_image_write.h>

namespace glassbox {
namespace {

/// By a pass with no draws, so that the bits are those of a resolve in a frame.
Image resolved_layer(const Image& image, int layer) {
    Image resolved(image.info().format, image.width(), image.height());
    const Convention convention = image.row_order() == RowOrder::bottom_up ? Convention::opengl : Convention::vulkan;
    render(Pass{.convention = convention, .color = {{.image = image, .resolve = resolved, .layer = layer}}});
    return resolved;
}

std::string png_of_rows(const PictureRows& rows) {
    // Trying all five filters on each row is slow. "Up" alone packs rendered pictures nearly as well.
    [[maybe_unused]] static const int up_filter = stbi_write_force_png_filter = 2;
    const auto stride = static_cast<int>(rows.height() > 1 ? rows.row(1) - rows.row(0) : rows.width()) * 4;
    int size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> png(
        stbi_write_png_to_mem(reinterpret_cast<const unsigned char*>(rows.row(0)), stride, rows.width(), rows.height(),
                              4, &size),
        std::free);
    if (!png) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(png.get()), static_cast<std::size_t>(size)};
}

}  // namespace

PictureRows::PictureRows(const Image& image, Subresource part) : image_(image), part_(part) {
    if (!image) fail("there is no image to save");
    const Texel first = {.layer = part.layer, .level = part.level};
    // These check the address.
    image.read(first);
    if (part.stencil) image.read_stencil(first);
    if (image.info().samples > 1 && !image.format().is_depth()) {
        image_ = resolved_layer(image, part.layer);
        part_ = {};
    }
}

void PictureRows::read_row(int y, std::vector<Vector4f>& colors) const {
    const FormatInfo& format = image_.format();
    std::array<const std::uint32_t*, 4> planes{};
    for (int word = 0; word < 4; ++word) planes[word] = row(y, min(word, format.words - 1));
    colors.resize(width());
    for (std::size_t x = 0; x < colors.size(); ++x)
        colors[x] = decode<float>(format, {planes[0][x], planes[1][x], planes[2][x], planes[3][x]});
}

Image to_picture(const Image& image, Subresource part) {
    const PictureRows rows(image, part);
    const FormatInfo& format = image.format();
    const int width = rows.width();
    Image picture({.width = width, .height = rows.height(), .name = image.info().name});
    constexpr std::uint32_t opaque = 0xff000000, grey = 0x010101;

    std::vector<Vector4f> colors;
    for (int y = 0; y < rows.height(); ++y) {
        std::uint32_t* out = &picture.word({0, y});
        if (part.stencil) {
            for (int x = 0; x < width; ++x) out[x] = (rows.row(y, stencil_word)[x] & 255) * grey | opaque;
        } else if (format.is_8_bit()) {
            const std::uint32_t* in = rows.row(y);
            for (int x = 0; x < width; ++x) out[x] = in[x] | (format.channels < 4 ? opaque : 0);
        } else {
            rows.read_row(y, colors);
            for (int x = 0; x < width; ++x) {
                out[x] = format.is_depth() ? to_unorm8(colors[x].x()) * grey | opaque
                                           : encode(info_of(Format::rgba8unorm), colors[x])[0];
            }
        }
    }
    return picture;
}

std::string encode_png(const Image& image, Subresource part) {
    const bool as_stored = image && image.format().is_8_bit() && image.format().channels == 4;
    return png_of_rows(as_stored ? PictureRows(image, part) : PictureRows(to_picture(image, part), {}));
}

void save_png(const Image& image, const std::filesystem::path& path, Subresource part) {
    write_file(path, encode_png(image, part));
}

void save_exr(const Image& image, const std::filesystem::path& path, Subresource part) {
    write_file(path, encode_exr(image, part));
}

void check_picture_path(const std::filesystem::path& path) {
    const std::string extension = lowercase_extension(path);
    if (extension != ".png" && extension != ".exr" && !extension.empty())
        fail(path.string(), ": cannot save a picture as ", extension, "; use .png or .exr");
    check_writable(path);
}

void save_picture(const Image& image, const std::filesystem::path& path, Subresource part) {
    check_picture_path(path);
    (lowercase_extension(path) == ".exr" ? save_exr : save_png)(image, path, part);
}

}  // namespace glassbox
