#pragma once

#include <libdeflate.h>

#include <memory>
#include <string>
#include <string_view>

namespace glassbox::golden {

/// A zlib stream. Higher levels take much longer on noisy pictures, and save little.
inline std::string deflated(std::string_view bytes) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(5), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
    packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

/// Whether `packed` is a zlib stream of exactly `size` bytes, which are then at `to`.
inline bool inflate_into(std::string_view packed, void* to, std::size_t size) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    return libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), to, size, nullptr) ==
           LIBDEFLATE_SUCCESS;
}

}  // namespace glassbox::golden
