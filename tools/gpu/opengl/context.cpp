#include "tools/gpu/opengl/context.hpp"

#include <epoxy/egl.h>

#include "raster/error.hpp"

namespace glassbox::gpu {
namespace {

/// libepoxy ends the process if it misses an extension, so these two are looked up by hand.
template <class Function>
Function egl_extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

std::vector<EGLDisplay> egl_displays() {
    if (!epoxy_has_egl()) return {};
    const auto query_devices = egl_extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto display_of = egl_extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    constexpr EGLint most_devices = 32;
    EGLDeviceEXT devices[most_devices];
    EGLint count = 0;
    if (query_devices == nullptr || display_of == nullptr || query_devices(most_devices, devices, &count) == 0)
        return {};

    std::vector<EGLDisplay> displays;
    displays.reserve(count);
    for (EGLint i = 0; i < count; ++i) displays.push_back(display_of(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    return displays;
}

/// Null if the device cannot make one.
std::shared_ptr<GlContext> context_on(EGLDisplay display) {
    if (eglInitialize(display, nullptr, nullptr) == 0 || eglBindAPI(EGL_OPENGL_API) == 0) return nullptr;
    // A driver gives its newest version. Some, such as softpipe, stop at 3.3 and have the rest as extensions.
    constexpr EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,  //
        EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
    };
    EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, wanted);
    if (context == EGL_NO_CONTEXT) return nullptr;
    auto made = std::make_shared<GlContext>(display, context);
    for (const char* extension : {"GL_ARB_direct_state_access", "GL_ARB_clip_control", "GL_ARB_clear_texture",
                                  "GL_ARB_draw_buffers_blend", "GL_ARB_texture_view", "GL_ARB_viewport_array"})
        if (epoxy_gl_version() < 45 && !epoxy_has_gl_extension(extension)) return nullptr;
    return made;
}

}  // namespace

std::vector<std::string> GlContext::device_names() {
    std::vector<std::string> names;
    for (EGLDisplay display : egl_displays())
        if (const auto context = context_on(display)) names.push_back(context->name());
    return names;
}

std::shared_ptr<GlContext> GlContext::open(std::size_t index) {
    for (EGLDisplay display : egl_displays())
        if (auto context = context_on(display); context && index-- == 0) return context;
    fail("no OpenGL 4.5 driver was found through EGL; Debian's libegl-mesa0 and libgl1-mesa-dri make one with no GPU");
}

GlContext::GlContext(void* display, void* context) : display_(display), context_(context) {
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == 0) {
        eglDestroyContext(display, context);
        fail("the OpenGL driver cannot draw without a window");
    }
    name_ = join_text(glGetString(GL_RENDERER), ", OpenGL ", glGetString(GL_VERSION));
}

GlContext::~GlContext() {
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

void GlContext::make_current() const {
    if (eglGetCurrentContext() != context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void GlContext::check(std::string_view doing) const {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail(name_, " ran out of memory while ", doing);
    if (error != GL_NO_ERROR) fail(name_, " reported the error 0x", std::hex, error, " while ", doing);
}

void GlContext::require(bool has, std::string_view what) const {
    if (!has) fail("the frame needs ", what, ", which ", name_, " lacks");
}

}  // namespace glassbox::gpu
