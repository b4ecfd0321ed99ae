// Images, samplers and meshes on an OpenGL device.
#pragma once

#include "tools/gpu/opengl/commands.hpp"

namespace glassbox::gpu {

class GlImage {
public:
    /// Gets all the texels of `source`, its mip levels too: drivers' own mipmaps differ.
    GlImage(const GlContext& context, const Image& source);

    /// The texture as a sampler of that target sees it: one layer may be read as an array, and a cube as six layers.
    GLuint as(GLenum target);
    void attach(GLuint framebuffer, int color_index, int layer, int level) const;

    Image read_back() const;

private:
    Image download() const;

    const GlContext& context_;
    Image source_;
    GLenum target_;
    GlObject texture_;
    std::map<GLenum, GlObject> views_;
};

/// Makes one object for each distinct Sampler.
class GlSamplers {
public:
    GLuint get(const GlContext& context, const Sampler& sampler);

private:
    std::map<std::vector<std::pair<GLenum, float>>, GlObject> made_;
};

GlObject make_gl_buffer(std::span<const std::uint32_t> words);

class GlMesh {
public:
    explicit GlMesh(Mesh source);

    void record_draw(GlCommands& commands, int instances) const;

private:
    Mesh source_;
    GlObject vertex_array_;
    std::vector<GlObject> buffers_;
    bool restarts_ = false;
};

}  // namespace glassbox::gpu
