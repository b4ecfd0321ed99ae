// Dear ImGui, fed with a Window's events and rasterized by glassbox.
#pragma once

#include <imgui.h>

#include <deque>

#include "pipeline/schedule/renderer.hpp"
#include "tools/inspector/window.hpp"

namespace glassbox::inspector {

/// Owns the current ImGui context.
class Gui {
public:
    Gui();
    Gui(const Gui&) = delete;
    ~Gui();

    /// The size of text and controls. Call it between frames.
    void set_scale(float scale);
    float scale() const { return scale_; }
    ImFont* code_font() const { return code_font_; }

    /// The next frame sees it.
    void feed(const Event& event);
    void begin_frame(ImageSize size, float seconds);
    /// For ImGui's image functions. It lasts for this frame. An `opaque` image is drawn faster.
    ImTextureID texture(const Image& image, Filter filter = Filter::nearest, bool opaque = true);
    /// Draws what ImGui::Render() has listed.
    const Image& paint();

    std::function<std::string()> read_clipboard = [] { return std::string(); };
    std::function<void(const std::string&)> write_clipboard = [](const std::string& /*text*/) {};

private:
    struct Layer {
        Texture texture;
        bool opaque = false;
    };

    /// The program may be using ImGui itself.
    ImGuiContext* outer_context_ = ImGui::GetCurrentContext();
    ImGuiContext* context_ = ImGui::CreateContext();
    float scale_ = 0;
    ImFont* code_font_ = nullptr;
    std::string pasted_;
    Layer glyphs_;
    std::deque<Layer> layers_;
    /// On this thread alone: the others may all be busy with the user's frame.
    Renderer renderer_{{.threads = 1, .diagnose = false}};
    Image screen_;
};

}  // namespace glassbox::inspector
