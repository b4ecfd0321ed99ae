// A pixel's history as text: a paragraph for each fragment, with a line for each stage.
#include <filesystem>

#include "pipeline/trace/words.hpp"

namespace glassbox::trace {
namespace {

/// Lines of a label and a text, in two columns.
class Paragraph {
public:
    explicit Paragraph(std::string heading) : text_(std::move(heading) + "\n") {}

    void add(std::string label, const std::string& line) {
        label.resize(max(label.size() + 1, label_width), ' ');
        text_ += "  " + label + line + "\n";
    }
    void add(std::string label, std::string prefix, std::span<const NamedValue> values) {
        std::string line;
        for (const NamedValue& value : values) {
            const std::string text = to_text(value);
            if (!line.empty() && prefix.size() + line.size() + text.size() > text_width) {
                add(std::exchange(label, ""), prefix + std::exchange(line, ""));
                prefix.assign(prefix.size(), ' ');
            }
            line += (line.empty() ? "" : "  ") + text;
        }
        add(label, prefix + (line.empty() ? "none" : line));
    }
    /// Samples that hold the same share a line.
    void add(std::string label, const PixelValue& pixel) {
        std::vector<std::string> texts;
        for (const SampleValue& sample : pixel) texts.push_back(to_text(sample));
        for (std::size_t first = 0, end = 0; first < texts.size(); first = end) {
            while (end < texts.size() && texts[end] == texts[first]) ++end;
            const std::string range =
                end - first == 1 ? join_text("sample ", first, ": ") : join_text("samples ", first, "-", end - 1, ": ");
            add(std::exchange(label, ""), (texts.size() > 1 ? range : "") + texts[first]);
        }
    }

    const std::string& text() const { return text_; }

private:
    static constexpr std::size_t label_width = 12, text_width = 100;
    std::string text_;
};

void add_inner_steps(Paragraph& paragraph, const Invocation& run) {
    for (std::size_t first = 0, end = 0; first < run.lines.size(); first = end) {
        const SourceLine& line = run.lines[first];
        std::vector<NamedValue> values;
        for (; end < run.lines.size() && run.lines[end].number == line.number && run.lines[end].file == line.file;
             ++end)
            values.push_back(run.lines[end].result);
        const std::string file = std::filesystem::path(line.file).filename();
        paragraph.add("", join_text(file, ":", line.number, "  ", line.text));
        paragraph.add("", "    => ", values);
    }
    for (const TexelRead& texel : run.texels)
        paragraph.add(&texel == run.texels.data() ? "texels" : "", to_text(texel));
    if (max(run.lines.size(), run.texels.size()) >= Invocation::max_records)
        paragraph.add("", join_text("(only the first ", Invocation::max_records, " are kept)"));
}

void add_geometry(Paragraph& paragraph, const FragmentRecord& fragment) {
    for (const VertexRecord& vertex : fragment.vertices) {
        paragraph.add(join_text("vertex ", vertex.index), "in   ", vertex.run.inputs);
        add_inner_steps(paragraph, vertex.run);
        paragraph.add("", "out  ", vertex.run.outputs);
    }
    if (fragment.geometry) {
        paragraph.add("geometry", join_text(fragment.geometry->shader, ", emitted primitive ", fragment.emitted));
        add_inner_steps(paragraph, *fragment.geometry);
        for (const CornerRecord& corner : fragment.corners) paragraph.add("", "out  ", corner.emitted);
    }

    if (fragment.cut) {
        std::string piece = "cut; the piece at this pixel is";
        for (const Vector2f& corner : fragment.triangle) piece += " " + tuple_text(corner);
        paragraph.add("clipping", piece);
    }
    std::string window;
    for (const CornerRecord& corner : fragment.corners)
        window += (window.empty() ? "" : "  ") + (corner.window ? tuple_text(*corner.window) : "(behind the eye)");
    paragraph.add("window", window);
    if (fragment.corners.size() == 3) {
        paragraph.add("set-up", join_text(fragment.front_facing ? "front" : "back", "-facing, signed area ",
                                          number_text(fragment.signed_area)));
    }
}

void add_coverage(Paragraph& paragraph, const FragmentRecord& fragment) {
    std::string samples;
    for (std::size_t sample = 0; sample < fragment.before.size(); ++sample)
        if ((fragment.coverage >> sample & 1U) != 0) samples += join_text(" ", sample);
    if (fragment.before.size() > 1)
        paragraph.add("coverage", join_text("samples", samples, " of ", fragment.before.size()));

    const auto weights = [&](const Vector3f& all) {
        const Eigen::Vector3d numbers = all.cast<double>();
        return tuple_text(std::span(numbers.data(), fragment.corners.size()));
    };
    paragraph.add("weights", join_text("screen ", weights(fragment.screen_weights), "  perspective ",
                                       weights(fragment.perspective_weights)));
}

void add_merging(Paragraph& paragraph, const FragmentRecord& fragment) {
    const bool multisampled = fragment.before.size() > 1;
    const auto prefix = [&](int sample) { return multisampled ? join_text("sample ", sample, ": ") : ""; };
    for (const TestRecord& test : fragment.tests) {
        paragraph.add(std::string(name_of(test.gate)),
                      (test.gate >= Gate::stencil ? prefix(test.sample) : "") + to_text(test, fragment.state));
    }
    const int targets = static_cast<int>(fragment.before[0].color.size());
    for (const BlendRecord& blend : fragment.blends)
        paragraph.add(targets > 1 ? join_text("blend ", blend.target) : "blend", prefix(blend.sample) + to_text(blend));
    for (int target = 0; target < targets && fragment.fate == Fate::written; ++target) {
        const std::uint8_t mask = fragment.state.target(target).write_mask;
        std::string channels;
        for (int i = 0; i < 4; ++i)
            if ((mask >> i & 1) != 0) channels += "rgba"[i];
        if (mask != write_rgba)
            paragraph.add("write mask", (targets > 1 ? join_text("target ", target, ": ") : "") +
                                            (mask == write_none ? "none" : channels));
    }
    paragraph.add("before", fragment.before);
    paragraph.add("after", fragment.after);
}

template <int first, int size>
std::string equation_text(BlendOp operation, const BlendStep& step) {
    const auto part = [](const Vector4f& v) { return tuple_text(Vec<float, size>(v.segment<size>(first))); };
    const auto factor = [&](const Vector4f& v) {
        return (v.segment<size>(first).array() == v(first)).all() ? number_text(v(first)) : part(v);
    };
    const std::string source = part(step.source) + " * " + factor(step.source_factor),
                      destination = part(step.destination) + " * " + factor(step.destination_factor),
                      result = " = " + part(step.result);
    if (operation == BlendOp::add) return source + " + " + destination + result;
    if (operation == BlendOp::subtract) return source + " - " + destination + result;
    if (operation == BlendOp::reverse_subtract) return destination + " - " + source + result;
    return join_text(name_of(operation), "(", part(step.source), ", ", part(step.destination), ")", result);
}

std::string color_text(const StoredColor& color) {
    if (!color.bytes) return tuple_text(color.value);
    return join_text(tuple_text(color.value), color.format == Format::rgba8unorm_srgb ? " as sRGB " : " as ",
                     tuple_text(Eigen::Vector4i(color.bytes->data())));
}

std::string pass_text(const PassRecord& pass) {
    std::string clears;
    for (const auto& [cleared, what] : {std::pair{pass.clears_color, "colour"}, std::pair{pass.clears_depth, "depth"},
                                        std::pair{pass.clears_stencil, "stencil"}})
        if (cleared) clears += join_text(clears.empty() ? "" : ", ", what);
    Paragraph paragraph(join_text(numbered("pass", pass.pass, pass.name), " clears ",
                                  clears.empty() ? "nothing" : clears,
                                  pass.upstream ? " (a later pass reads what it draws)" : ""));
    paragraph.add("start", pass.start);
    return paragraph.text();
}

}  // namespace

std::string title_of(const FragmentRecord& fragment) {
    return join_text("pass ", fragment.pass, ", ", numbered("draw", fragment.draw, fragment.draw_name),
                     fragment.instance > 0 ? join_text(", instance ", fragment.instance) : "", ", primitive ",
                     fragment.primitive);
}

std::string to_text(const NamedValue& value) { return value.name + " = " + tuple_text(value.numbers); }

std::string to_text(const TestRecord& test, const State& state) {
    const char* verdict = test.passed ? ": passed" : ": FAILED";
    if (test.gate == Gate::scissor) {
        const Rect cut = state.scissor.value_or(Rect{});
        return join_text("column ", test.incoming, ", row ", test.stored, " is ", test.passed ? "inside" : "outside",
                         " the scissor of ", cut.width, "x", cut.height, " at column ", cut.x, ", row ", cut.y);
    }
    const std::string incoming = exact_text(static_cast<float>(test.incoming)),
                      stored = exact_text(static_cast<float>(test.stored));
    const bool masked = test.gate == Gate::stencil && state.stencil_read_mask != 255;
    return join_text(test.gate == Gate::stencil ? "reference " : "", incoming, " ", name_of(test.compare),
                     test.gate == Gate::alpha ? " reference " : " stored ", stored,
                     masked ? join_text(" (both masked by ", +state.stencil_read_mask, ")") : "", verdict);
}

std::string to_text(const BlendRecord& blend) {
    return join_text("rgb ", equation_text<0, 3>(blend.equations.color.operation, blend.step), ";  alpha ",
                     equation_text<3, 1>(blend.equations.alpha.operation, blend.step));
}

std::string to_text(const TexelRead& texel) {
    const ImageInfo& image = texel.image.info();
    return join_text(texel.texture, " level ", texel.at.level,
                     image.layers > 1 ? join_text(image.cube ? " face " : " layer ", texel.at.layer) : "", " (",
                     texel.at.x, ", ", texel.at.y, ")", image.samples > 1 ? join_text(" sample ", texel.at.sample) : "",
                     " weight ", number_text(texel.weight), ": ",
                     texel.image.format().is_depth() ? exact_text(texel.value.x()) : tuple_text(texel.value),
                     image.format == Format::rgba8unorm_srgb ? " decoded from sRGB" : "");
}

std::string to_text(const SampleValue& value) {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "  ") + part; };
    for (std::size_t i = 0; i < value.color.size(); ++i)
        add(join_text("colour ", value.color.size() > 1 ? join_text(i, " ") : "", color_text(value.color[i])));
    if (value.depth) add("depth " + exact_text(*value.depth));
    if (value.stencil) add(join_text("stencil ", *value.stencil));
    return text;
}

std::string to_text(const FragmentRecord& fragment) {
    Paragraph paragraph(join_text(title_of(fragment), ": ", name_of(fragment.fate)));
    if (!fragment.reason.empty()) paragraph.add("why", fragment.reason);
    add_geometry(paragraph, fragment);
    if (fragment.fate <= Fate::culled) return paragraph.text();

    add_coverage(paragraph, fragment);
    paragraph.add("varyings", "", fragment.shading.inputs);
    add_inner_steps(paragraph, fragment.shading);
    paragraph.add("output", "", fragment.shading.outputs);
    add_merging(paragraph, fragment);
    return paragraph.text();
}

std::string to_text(const PixelHistory& history) {
    std::string text = join_text("Pixel (", history.x, ", ", history.y, ")",
                                 history.image_name.empty() ? "" : " of '" + history.image_name + "'", ": ",
                                 counted(history.fragments.size(), "fragment"), "\n");
    for (const FragmentRecord& fragment : history.fragments)
        if (history.fragments.size() > 1)
            text += join_text("  ", title_of(fragment), ": ", name_of(fragment.fate), "\n");

    auto fragment = history.fragments.begin();
    for (const PassRecord& pass : history.passes) {
        text += "\n" + pass_text(pass);
        for (; fragment != history.fragments.end() && fragment->pass == pass.pass; ++fragment)
            text += "\n" + to_text(*fragment);
    }
    const FragmentRecord* owner = history.owner();
    Paragraph ending(owner != nullptr ? "Last written by " + title_of(*owner) : "No fragment's colour is left here");
    ending.add("result", history.result);
    return text + "\n" + ending.text();
}

}  // namespace glassbox::trace
