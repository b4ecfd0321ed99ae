#include "tools/inspector/panels/panels.hpp"

namespace glassbox::inspector {
namespace {

std::string shape_text(const ImageInfo& image) {
    return join_text(image.width, "×", image.height, " ", name_of(image.format),
                     image.layers > 1 ? ", " + trace::counted(image.layers, image.cube ? "face" : "layer") : "",
                     image.levels > 1 ? ", " + trace::counted(image.levels, "level") : "",
                     image.samples > 1 ? ", " + trace::counted(image.samples, "sample") : "");
}

void image_list(Session& session) {
    const std::string& chosen = session.request.image.name;
    const NamedImage& shown = session.found.display->snapshot->source;
    ImGui::SetNextItemWidth(em(15));
    ImGui::SetNextWindowSizeConstraints({em(36), 0}, {em(70), em(40)});
    if (!ImGui::BeginCombo("##image", (chosen.empty() ? "Target: " + shown.name : shown.name).c_str()))
        return hint(shape_text(shown.image.info()) + "\nChoose any target or texture");
    if (item(-1, "The target that is being drawn to", chosen.empty())) session.show_image({});
    ImGui::Separator();
    const std::vector<NamedImage>& images = session.found.listing->images;
    visible_rows(images.size(), [&](int i) {
        if (item(i, images[i].name, images[i].name == chosen)) session.show_image({images[i].name});
        label_at_right((images[i].first_pass < 0 ? "texture, " : "") + shape_text(images[i].image.info()),
                       palette::dim);
    });
    ImGui::EndCombo();
}

void channel_buttons(Session& session) {
    const Display& display = *session.found.display;
    const FormatInfo& format = display.snapshot->texels.format();
    const auto frame_has = [&](Channel channel) {
        return std::ranges::any_of(session.found.listing->images, [&](const NamedImage& named) {
            return named.first_pass >= 0 && has_channel(named.image.format(), channel);
        });
    };
    constexpr std::pair<const char*, const char*> buttons[] = {{"Colour", "All channels (C)"},
                                                               {"R", "Red alone (R)"},
                                                               {"G", "Green alone (G)"},
                                                               {"B", "Blue alone (B)"},
                                                               {"A", "Alpha alone (A)"},
                                                               {"Depth", "The depth buffer (D)"},
                                                               {"Stencil", "The stencil buffer (S)"}};
    for (int i = 0; const auto& [text, help] : buttons) {
        const auto channel = static_cast<Channel>(i++);
        const bool is_other_kind = format.is_depth() != (channel >= Channel::depth);
        channel == Channel::color ? same_line_if_fits(em(18)) : ImGui::SameLine(0, 2);
        ImGui::BeginDisabled(!has_channel(format, channel) && !(is_other_kind && frame_has(channel)));
        if (toggle(text, display.channel == channel, help)) session.show_channel(channel);
        ImGui::EndDisabled();
    }
}

void overlay_list(Session& session) {
    using trace::View;
    std::optional<View>& overlay = session.request.overlay;
    same_line_if_fits(em(9));
    ImGui::SetNextItemWidth(em(9));
    if (ImGui::BeginCombo("##overlay", overlay ? std::string(name_of(*overlay)).c_str() : "No overlay",
                          ImGuiComboFlags_HeightLargest)) {
        if (item(-1, "No overlay", !overlay)) overlay.reset();
        for (const View view : {View::wireframe, View::overdraw, View::failed_depth, View::failed_stencil, View::nan,
                                View::mip_level, View::normals})
            if (item(static_cast<int>(view), name_of(view), overlay == view)) overlay = view;
        ImGui::EndCombo();
    }
}

void zoom_buttons(Session& session) {
    Magnifier& magnifier = session.magnifier;
    if (toggle("Fit", magnifier.fits, "Show the whole picture (F)")) magnifier = {};
    ImGui::SameLine(0, 2);
    if (toggle("1:1", !magnifier.fits && magnifier.zoom == 1, "One pixel of the screen for each of the picture (1)"))
        magnifier.zoom_to(1);
    if (!session.has_camera()) return;
    same_line_if_fits(em(9));
    ImGui::Checkbox("Move camera", &session.mouse_moves_camera);
    hint("Whether dragging and the wheel move the camera, or the picture (M)");
}

void range_controls(Session& session) {
    const Display& display = *session.found.display;
    Look& look = session.request.look;
    same_line_if_fits(em(20));
    ImGui::AlignTextToFramePadding();
    label("Range", palette::dim);
    ImGui::SameLine();
    const ValueRange range = look.range.value_or(display.range);
    std::array ends = {range.low, range.high};
    ImGui::SetNextItemWidth(em(11));
    if (ImGui::DragFloat2("##range", ends.data(), max(abs(range.high - range.low) / 300, 1e-7F), 0, 0, "%.5g",
                          ImGuiSliderFlags_NoRoundToFormat))
        look.range = {ends[0], ends[1]};
    hint("The values shown as black and as white. Drag, or click and type");
    ImGui::SameLine(0, 4);
    if (toggle("Auto", look.fit_range && !look.range, "From the least value to the greatest"))
        look = {look.channel, {}, !look.fit_range || look.range, look.srgb};

    const FormatInfo& format = display.snapshot->texels.format();
    if (bool srgb = display.srgb; !format.is_8_bit() && !format.is_depth()) {
        same_line_if_fits(em(5));
        if (ImGui::Checkbox("sRGB", &srgb)) look.srgb = srgb;
        hint("Show linear light through the sRGB curve");
    }
    const bool may_be_encoded =
        !display.snapshot->is_output || trace::mentions(display.snapshot->source.name, "normal");
    if (may_be_encoded && has_channel(format, Channel::decoded_normal)) {
        same_line_if_fits(em(12));
        ImGui::AlignTextToFramePadding();
        label("Decode", palette::dim);
        for (const auto& [text, channel] :
             {std::pair{"normals", Channel::decoded_normal}, std::pair{"depth", Channel::decoded_depth}}) {
            ImGui::SameLine(0, 4);
            if (toggle(text, display.channel == channel,
                       "Take the image for a depth-normals texture in Unity's encoding"))
                look = {display.channel == channel ? Channel::color : channel};
        }
    }
}

void part_sliders(Session& session) {
    const Snapshot& shown = *session.found.display->snapshot;
    const ImageInfo& image = shown.source.image.info();
    ImageChoice& choice = session.request.image;
    const auto slider = [](const char* format, int value, int first, int count, auto& chosen) {
        if (count < 2) return;
        same_line_if_fits(em(8));
        ImGui::SetNextItemWidth(em(8));
        ImGui::PushID(&chosen);
        if (ImGui::SliderInt("##part", &value, first, count - 1, format, ImGuiSliderFlags_AlwaysClamp)) chosen = value;
        ImGui::PopID();
    };
    slider(image.cube ? "face %d" : "layer %d", choice.layer.value_or(shown.layer), 0, image.layers, choice.layer);
    slider("mip level %d", choice.level.value_or(shown.level), 0, image.levels, choice.level);
    const int first_sample = shown.texels.format().is_depth() ? 0 : -1, sample = max(choice.sample, first_sample);
    slider(sample < 0 ? "all samples" : "sample %d", sample, first_sample, image.samples, choice.sample);
}

}  // namespace

void picture_controls(Session& session) {
    image_list(session);
    channel_buttons(session);
    overlay_list(session);
    zoom_buttons(session);
    range_controls(session);
    part_sliders(session);
}

}  // namespace glassbox::inspector
