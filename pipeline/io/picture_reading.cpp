#include <spng.h>
#include <stb_image.h>

#include <cstring>

#include "pipeline/io/files.hpp"
#include "pipeline/io/picture_texels.hpp"
#include "raster/error.hpp"

namespace glassbox {
namespace {

/// Fills the image from RGBA codes, which are sRGB codes if the image is sRGB.
template <class Code>
void store_codes(const Image& image, const Code* codes) {
    const FormatInfo& format = image.info().format == Format::rgba8unorm_srgb ? info_of(Format::rgba8unorm)  //
                                                                              : image.format();
    constexpr float largest = std::numeric_limits<Code>::max();
    fill_texels(image, format, [&](std::size_t i) {
        return make_vector<4>([&](int channel) { return static_cast<float>(codes[4 * i + channel]) / largest; });
    });
}

bool holds_rgba_bytes(const Image& image) { return image.format().is_8_bit() && image.format().channels == 4; }

std::size_t rgba_numbers(const Image& image) { return std::size_t{4} * image.width() * image.height(); }

Image decode_png(std::string_view bytes, const PictureOptions& options) {
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
    const auto check = [](int status) {
        if (status != SPNG_OK) fail("the PNG is damaged: ", spng_strerror(status));
    };
    spng_ihdr header{};
    check(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()));
    check(spng_get_ihdr(png.get(), &header));
    const bool deep = header.bit_depth == 16;
    Image image = image_for_picture(static_cast<int>(header.width), static_cast<int>(header.height),
                                    deep ? Format::rgba32float : Format::rgba8unorm, options);

    const auto decode_into = [&](void* codes) {
        check(spng_decode_image(png.get(), codes, rgba_numbers(image) * (deep ? 2 : 1),
                                deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
        check(spng_decode_chunks(png.get()));  // the last checksum follows the pixels
    };
    const auto convert = [&]<class Code>(std::unique_ptr<Code[]> codes) {
        decode_into(codes.get());
        store_codes(image, codes.get());
    };
    if (deep) {
        convert(std::make_unique_for_overwrite<std::uint16_t[]>(rgba_numbers(image)));
    } else if (holds_rgba_bytes(image)) {
        decode_into(image.plane());
    } else {
        convert(std::make_unique_for_overwrite<std::uint8_t[]>(rgba_numbers(image)));
    }
    return image;
}

/// stb_image makes up whatever a file lacks, so it reads through this, which notices.
struct StbSource {
    std::string_view left;
    /// Past the end of an HDR file, stb would take its own zeros for empty runs without end. Ones let it finish.
    bool pad_with_ones = false;
    bool ran_out = false;

    int read(char* into, int wanted) {
        ran_out |= left.empty();
        if (ran_out && pad_with_ones) {
            std::fill_n(into, wanted, 1);
            return wanted;
        }
        const auto copied = static_cast<int>(left.copy(into, static_cast<std::size_t>(wanted)));
        skip(copied);
        return copied;
    }
    void skip(int count) { left.remove_prefix(std::min(left.size(), static_cast<std::size_t>(count))); }
};

constexpr stbi_io_callbacks stb_callbacks = {
    [](void* source, char* into, int wanted) { return static_cast<StbSource*>(source)->read(into, wanted); },
    [](void* source, int count) { static_cast<StbSource*>(source)->skip(count); },
    [](void* source) { return static_cast<StbSource*>(source)->left.empty() ? 1 : 0; }};

/// JPEG as bytes, or Radiance HDR as floats.
template <class Number>
Image decode_with_stb(std::string_view bytes, const PictureOptions& options, std::string_view kind,
                      Number* (*load)(const stbi_io_callbacks*, void*, int*, int*, int*, int)) {
    constexpr bool linear = std::same_as<Number, float>;
    int width = 0, height = 0, channels = 0;
    StbSource header{bytes}, body{bytes, linear};
    if (stbi_info_from_callbacks(&stb_callbacks, &header, &width, &height, &channels) == 0)
        fail("the ", kind, " has a header that is damaged or of an unsupported kind");
    Image image = image_for_picture(width, height, linear ? Format::rgba32float : Format::rgba8unorm, options);
    // A long run in an HDR file, or one bit for each block of a JPEG, is the tightest that either can be packed.
    constexpr std::size_t most_pixels_in_a_byte = linear ? 16 : 512;
    if (rgba_numbers(image) / 4 > bytes.size() * most_pixels_in_a_byte) fail("the ", kind, " is cut short");

    const std::unique_ptr<Number, void (*)(void*)> numbers(load(&stb_callbacks, &body, &width, &height, &channels, 4),
                                                           stbi_image_free);
    if (body.ran_out) fail("the ", kind, " is cut short");
    if (!numbers) fail("the ", kind, " is damaged or of an unsupported kind: ", stbi_failure_reason());
    if (width != image.width() || height != image.height()) fail("the ", kind, " gives two different sizes");
    if constexpr (linear) {
        fill_texels(image, image.format(), [&](std::size_t i) { return Vector4f(numbers.get() + 4 * i); });
    } else if (holds_rgba_bytes(image)) {
        std::memcpy(image.plane(), numbers.get(), rgba_numbers(image));
    } else {
        store_codes(image, numbers.get());
    }
    return image;
}

Image decode_jpeg(std::string_view bytes, const PictureOptions& options) {
    return decode_with_stb(bytes, options, "JPEG", stbi_load_from_callbacks);
}
Image decode_bitmap(std::string_view bytes, const PictureOptions& options) {
    return decode_with_stb(bytes, options, "TGA or BMP", stbi_load_from_callbacks);
}
Image decode_hdr(std::string_view bytes, const PictureOptions& options) {
    return decode_with_stb(bytes, options, "HDR picture", stbi_loadf_from_callbacks);
}

using PictureDecoder = Image (*)(std::string_view, const PictureOptions&);

PictureDecoder decoder_for(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return decode_png;
    if (bytes.starts_with("\xff\xd8\xff")) return decode_jpeg;
    if (bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE")) return decode_hdr;
    if (bytes.starts_with("\x76\x2f\x31\x01")) return decode_exr;
    return nullptr;
}

}  // namespace

Image image_for_picture(int width, int height, Format natural, const PictureOptions& options) {
    return Image({.format = options.format.value_or(natural),
                  .width = width,
                  .height = height,
                  .levels = options.mipmaps ? full_mip_chain(width, height) : 1,
                  .name = options.name});
}

bool is_picture(std::string_view bytes) { return decoder_for(bytes) != nullptr; }

Image decode_picture(std::string_view bytes, const std::string& source, const PictureOptions& options) {
    PictureDecoder decoder = decoder_for(bytes);
    // OBJ models often come with these two, which have too little of a signature to be known by it.
    const std::string extension = lowercase_extension(source);
    if (decoder == nullptr && (extension == ".tga" || extension == ".bmp")) decoder = decode_bitmap;
    if (decoder == nullptr)
        fail(source, bytes.empty() ? ": the file is empty" : ": this is not a PNG, JPEG, Radiance HDR or OpenEXR file");
    try {
        Image image = decoder(bytes, {options.format, options.mipmaps, options.name.empty() ? source : options.name});
        if (options.mipmaps) generate_mipmaps(image);
        return image;
    } catch (const Error& error) {
        fail(source, ": ", error.what());
    }
}

Image load_picture(const std::filesystem::path& path, const PictureOptions& options) {
    return decode_picture(read_file(path), path.string(), options);
}

}  // namespace glassbox
