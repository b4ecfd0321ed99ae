#include "tools/gpu/opengl/resources.hpp"

#include "raster/error.hpp"

namespace glassbox::gpu {
namespace {

/// How a format is stored, and the layout in which its texels travel: `words` of them side by side.
struct GlFormat {
    GLenum internal, channels, type;
    int words;
};

constexpr std::array<GlFormat, formats.size()> gl_formats = {{
    {GL_R8, GL_RGBA, GL_UNSIGNED_BYTE, 1},
    {GL_RG8, GL_RGBA, GL_UNSIGNED_BYTE, 1},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 1},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT, 1},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 2},
    {GL_R32F, GL_RED, GL_FLOAT, 1},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, 4},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 1},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 1},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 1},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 2},
}};

const GlFormat& gl_format_of(const Image& image) { return gl_formats[static_cast<std::size_t>(image.info().format)]; }

std::size_t texels_in_level(const Image& image, int level) {
    return static_cast<std::size_t>(image.width(level)) * image.height(level) * image.info().layers;
}

std::vector<std::uint32_t> pack_for_gl(const Image& image, int level) {
    const Format format = image.info().format;
    const int words = gl_format_of(image).words;
    std::vector<std::uint32_t> packed(texels_in_level(image, level) * words);
    for (int word = 0; word < words; ++word) {
        const std::uint32_t* plane = &image.word({.level = level}, word);
        for (std::size_t i = 0, count = packed.size() / words; i < count; ++i) {
            std::uint32_t& out = packed[i * words + word] = plane[i];
            if (format == Format::depth16unorm) out *= 0x10001;
            if (format == Format::depth24plus_stencil8)
                out = out << 8 | (&image.word({.level = level}, stencil_word))[i];
        }
    }
    return packed;
}

void unpack_from_gl(const std::vector<std::uint32_t>& packed, const Image& image, int level) {
    const FormatInfo& format = image.format();
    const int words = gl_format_of(image).words;
    for (int word = 0; word < format.words; ++word) {
        const bool stencil = format.has_stencil() && word == stencil_word;
        const std::uint32_t kept = stencil ? 255 : channel_bits(format, word, write_rgba);
        const int shift =
            format.encoding == Encoding::depth_unorm && !stencil ? std::countl_zero(as_word(format.largest_code)) : 0;
        std::uint32_t* plane = &image.word({.level = level}, word);
        for (std::size_t i = 0, count = packed.size() / words; i < count; ++i)
            plane[i] = packed[i * words + min(word, words - 1)] >> shift & kept;
    }
}

GLenum gl_target_of(const ImageInfo& info) {
    if (info.samples > 1) return info.layers > 1 ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    if (info.cube) return info.layers > 6 ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
    return info.layers > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

GlObject make_gl_texture(GLenum target) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    return {name, glDeleteTextures};
}

constexpr GLenum gl_address_modes[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER};
/// By the mipmap filter, and then the filter within a level.
constexpr GLenum gl_filters[3][2] = {{GL_NEAREST, GL_LINEAR},
                                     {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
                                     {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};
// clang-format off
constexpr GLenum gl_topologies[] = {
    GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN,
    GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY, GL_TRIANGLES_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY};
// clang-format on

}  // namespace

GlImage::GlImage(const GlContext& context, const Image& source)
    : context_(context), source_(source), target_(gl_target_of(source.info())), texture_(make_gl_texture(target_)) {
    const ImageInfo& info = source.info();
    const GlFormat& format = gl_format_of(source);
    const bool flat = info.layers == 1;
    if (info.samples > 1) {
        if (flat)
            glTextureStorage2DMultisample(texture_, info.samples, format.internal, info.width, info.height, GL_TRUE);
        if (!flat)
            glTextureStorage3DMultisample(texture_, info.samples, format.internal, info.width, info.height, info.layers,
                                          GL_TRUE);
        GLint samples = 0;  // a driver may give more than it was asked for
        glGetTextureLevelParameteriv(texture_, 0, GL_TEXTURE_SAMPLES, &samples);
        context.require(glGetError() == GL_NO_ERROR && samples == info.samples,
                        join_text(info.samples, " samples for image '", info.name, "'"));
        glClearTexImage(texture_, 0, format.channels, format.type, nullptr);
    } else if (flat || target_ == GL_TEXTURE_CUBE_MAP) {
        glTextureStorage2D(texture_, info.levels, format.internal, info.width, info.height);
    } else {
        glTextureStorage3D(texture_, info.levels, format.internal, info.width, info.height, info.layers);
    }

    for (int level = 0; level < info.levels && info.samples == 1; ++level) {
        const std::vector<std::uint32_t> texels = pack_for_gl(source, level);
        const int width = source.width(level), height = source.height(level);
        if (flat)
            glTextureSubImage2D(texture_, level, 0, 0, width, height, format.channels, format.type, texels.data());
        if (!flat)
            glTextureSubImage3D(texture_, level, 0, 0, 0, width, height, info.layers, format.channels, format.type,
                                texels.data());
    }
    context.check(join_text("making image '", info.name, "'"));
}

GLuint GlImage::as(GLenum target) {
    if (target == target_) return texture_;
    if (const auto found = views_.find(target); found != views_.end()) return found->second;
    GlObject view(glGenTextures, glDeleteTextures);
    const bool one_layer = target == GL_TEXTURE_2D || target == GL_TEXTURE_2D_MULTISAMPLE;
    const int layers = one_layer ? 1 : target == GL_TEXTURE_CUBE_MAP ? 6 : source_.info().layers;
    glTextureView(view, target, texture_, gl_format_of(source_).internal, 0, source_.info().levels, 0, layers);
    context_.check(join_text("giving image '", source_.info().name, "' to a sampler of another kind"));
    return views_.emplace(target, std::move(view)).first->second;
}

void GlImage::attach(GLuint framebuffer, int color_index, int layer, int level) const {
    const FormatInfo& format = source_.format();
    const GLenum point = format.has_stencil() ? GL_DEPTH_STENCIL_ATTACHMENT
                         : format.is_depth()  ? GL_DEPTH_ATTACHMENT
                                              : GL_COLOR_ATTACHMENT0 + color_index;
    if (source_.info().layers == 1) return glNamedFramebufferTexture(framebuffer, point, texture_, level);
    glNamedFramebufferTextureLayer(framebuffer, point, texture_, level, layer);
}

Image GlImage::download() const {
    Image image(source_.info());
    const GlFormat& format = gl_format_of(image);
    for (int level = 0; level < image.info().levels; ++level) {
        std::vector<std::uint32_t> packed(texels_in_level(image, level) * format.words);
        context_.require(packed.size() < 1U << 29, "a read-back of 2 GiB or more");
        glGetTextureImage(texture_, level, format.channels, format.type, static_cast<GLsizei>(packed.size() * 4),
                          packed.data());
        unpack_from_gl(packed, image, level);
    }
    context_.check(join_text("reading image '", image.info().name, "'"));
    return image;
}

Image GlImage::read_back() const {
    ImageInfo info = source_.info();
    if (info.samples == 1) return download();

    info.samples = 1;
    const GlImage resolved(context_, Image(info));
    const GlObject from(glCreateFramebuffers, glDeleteFramebuffers), to(glCreateFramebuffers, glDeleteFramebuffers);
    const GLbitfield parts =
        source_.format().is_depth() ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
    glDisable(GL_SCISSOR_TEST);
    for (int layer = 0; layer < info.layers; ++layer) {
        attach(from, 0, layer, 0);
        resolved.attach(to, 0, layer, 0);
        glBlitNamedFramebuffer(from, to, 0, 0, info.width, info.height, 0, 0, info.width, info.height, parts,
                               GL_NEAREST);
    }
    return resolved.download();
}

GLuint GlSamplers::get(const GlContext& context, const Sampler& sampler) {
    std::vector<std::pair<GLenum, float>> settings = {
        {GL_TEXTURE_MAG_FILTER, gl_enum(gl_filters[0], sampler.mag_filter)},
        {GL_TEXTURE_MIN_FILTER, gl_enum(gl_filters[static_cast<int>(sampler.mipmap_filter)], sampler.min_filter)},
        {GL_TEXTURE_WRAP_S, gl_enum(gl_address_modes, sampler.address_u)},
        {GL_TEXTURE_WRAP_T, gl_enum(gl_address_modes, sampler.address_v)},
        {GL_TEXTURE_COMPARE_MODE, sampler.compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE},
        {GL_TEXTURE_COMPARE_FUNC, gl_compare(sampler.compare.value_or(Compare::always))},
        {GL_TEXTURE_LOD_BIAS, sampler.lod_bias},
        {GL_TEXTURE_MIN_LOD, sampler.min_lod},
        {GL_TEXTURE_MAX_LOD, sampler.max_lod}};
    if (sampler.max_anisotropy > 1) settings.emplace_back(GL_TEXTURE_MAX_ANISOTROPY_EXT, sampler.max_anisotropy);
    for (const float channel : sampler.border_color) settings.emplace_back(GL_TEXTURE_BORDER_COLOR, channel);

    const auto [entry, is_new] = made_.try_emplace(settings, glCreateSamplers, glDeleteSamplers);
    if (!is_new) return entry->second;
    context.require(sampler.max_anisotropy == 1 || epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"),
                    "anisotropic filtering");
    for (const auto& [setting, value] : settings)
        if (setting != GL_TEXTURE_BORDER_COLOR) glSamplerParameterf(entry->second, setting, value);
    glSamplerParameterfv(entry->second, GL_TEXTURE_BORDER_COLOR, sampler.border_color.data());
    return entry->second;
}

GlObject make_gl_buffer(std::span<const std::uint32_t> words) {
    GlObject buffer(glCreateBuffers, glDeleteBuffers);
    glNamedBufferData(buffer, static_cast<GLsizeiptr>(words.size_bytes()), words.data(), GL_STATIC_DRAW);
    return buffer;
}

GlMesh::GlMesh(Mesh source) : source_(std::move(source)), vertex_array_(glCreateVertexArrays, glDeleteVertexArrays) {
    for (const Attribute& attribute : source_.info().attributes) {
        const auto index = static_cast<GLuint>(attribute.location);
        glEnableVertexArrayAttrib(vertex_array_, index);
        glVertexArrayVertexBuffer(vertex_array_, index, buffers_.emplace_back(make_gl_buffer(attribute.words)), 0,
                                  attribute.components * 4);
        glVertexArrayBindingDivisor(vertex_array_, index, attribute.step_mode == StepMode::instance ? 1 : 0);
        if (attribute.type == NumberType::real) {
            glVertexArrayAttribFormat(vertex_array_, index, attribute.components, GL_FLOAT, GL_FALSE, 0);
        } else {
            const GLenum type = attribute.type == NumberType::signed_int ? GL_INT : GL_UNSIGNED_INT;
            glVertexArrayAttribIFormat(vertex_array_, index, attribute.components, type, 0);
        }
    }
    if (const auto& indices = source_.info().indices) {
        glVertexArrayElementBuffer(vertex_array_, buffers_.emplace_back(make_gl_buffer(*indices)));
        restarts_ = std::ranges::find(*indices, restart_index) != indices->end();
    }
}

void GlMesh::record_draw(GlCommands& commands, int instances) const {
    commands.set(glBindVertexArray, vertex_array_);
    commands.enable(GL_PRIMITIVE_RESTART_FIXED_INDEX, restarts_);  // it costs a software driver a scan of the indices
    const GLenum topology = gl_enum(gl_topologies, source_.topology());
    if (const auto& indices = source_.info().indices) {
        commands.call(glDrawElementsInstanced, topology, static_cast<GLsizei>(indices->size()), GL_UNSIGNED_INT,
                      nullptr, instances);
    } else {
        commands.call(glDrawArraysInstanced, topology, 0, static_cast<GLsizei>(source_.vertex_count()), instances);
    }
}

}  // namespace glassbox::gpu
