// An OpenGL core context with 4.5's functions and no window, through EGL. libepoxy opens the driver when it is first
// needed.
#pragma once

#include <epoxy/gl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace glassbox::gpu {

class GlContext {
public:
    /// Those that can make such a context, in EGL's order, which puts real GPUs first.
    static std::vector<std::string> device_names();
    static std::shared_ptr<GlContext> open(std::size_t index);

    GlContext(void* display, void* context);
    GlContext(const GlContext&) = delete;
    ~GlContext();

    const std::string& name() const { return name_; }
    void make_current() const;

    /// Throws if OpenGL has reported an error since the last check.
    void check(std::string_view doing) const;
    void require(bool has, std::string_view what) const;

private:
    void* display_;
    void* context_;
    std::string name_;
};

/// Owns the name of an object, which is deleted in whichever context is then current.
class GlObject {
public:
    using Delete = void (*)(GLsizei, const GLuint*);

    GlObject(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
    /// From a pair such as glCreateBuffers and glDeleteBuffers.
    GlObject(void (*create)(GLsizei, GLuint*), Delete destroy) : destroy_(destroy) { create(1, &name_); }
    GlObject(GlObject&& other) noexcept : name_(other.name_), destroy_(other.destroy_) { other.name_ = 0; }
    ~GlObject() {
        if (name_ != 0) destroy_(1, &name_);
    }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
    Delete destroy_;
};

}  // namespace glassbox::gpu
