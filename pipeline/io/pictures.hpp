// Picture files: PNG, JPEG, Radiance HDR and OpenEXR in, and by their extensions TGA and BMP; PNG and OpenEXR out.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "raster/image.hpp"

namespace glassbox {

struct PictureOptions {
    /// By default the one that loses nothing: rgba8unorm for 8 bits a channel, rgba32float for 16 bits, HDR and EXR,
    /// and a depth format for an EXR of depth and stencil.
    /// The codes of a PNG or JPEG are taken as they are, whatever its gamma or profile: in an sRGB format they are
    /// sRGB codes, and in any other 255 (or 65535) is 1. HDR and EXR values are linear.
    std::optional<Format> format = {};
    /// Builds the whole mip chain.
    bool mipmaps = false;
    /// For messages about the image. By default that of the file.
    std::string name = {};
};

/// The kind of file is told from its content. Its first row becomes row 0, and grey becomes (g, g, g, 1).
/// Safe to call from several threads, which is how to load many pictures quickly.
Image load_picture(const std::filesystem::path& path, const PictureOptions& options = {});
/// The same for a file that is already in memory. `source` names it in messages.
Image decode_picture(std::string_view bytes, const std::string& source, const PictureOptions& options = {});

/// Whether `bytes` start as one of the four kinds of file does.
bool is_picture(std::string_view bytes);

/// The part of an image that is saved. The samples of a multisampled colour image are averaged; depth and stencil
/// are those of sample 0.
struct Subresource {
    int layer = 0, level = 0;
    /// Makes a PNG show the stencil, as grey, in place of the depth. An EXR always holds both.
    bool stencil = false;
};

/// What a PNG of the image shows, as a top-down rgba8unorm image. An 8-bit image keeps its bytes, with missing
/// channels as (0, 0, 0, 255). Floats are clamped to [0, 1] and rounded, with no sRGB curve. Depth is grey.
Image to_picture(const Image& image, Subresource part = {});

/// 8-bit RGBA, as to_picture() gives it.
std::string encode_png(const Image& image, Subresource part = {});
/// Without loss: linear channels R, G, B, A as far as the format has them, or Z and an integer `stencil`.
std::string encode_exr(const Image& image, Subresource part = {});

/// These write as write_file() does, all or nothing.
void save_png(const Image& image, const std::filesystem::path& path, Subresource part = {});
void save_exr(const Image& image, const std::filesystem::path& path, Subresource part = {});
/// EXR if the name ends in .exr, PNG if it ends in .png or has no extension, and otherwise an error.
void save_picture(const Image& image, const std::filesystem::path& path, Subresource part = {});

/// Throws now what save_picture() would throw about this path, before time is spent on rendering.
void check_picture_path(const std::filesystem::path& path);

}  // namespace glassbox
