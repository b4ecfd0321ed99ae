// Why is this pixel this colour? Its history lists each primitive that touched it, and what every stage did.
//
//     std::cout << trace::to_text(trace::explain(passes, 120, 80));
//
// Like all of trace/, this runs the passes from the images as they are, and leaves the images as it found them.
// So ask before you render, or afterwards if the passes clear their targets.
#pragma once

#include "pipeline/pass.hpp"
#include "raster/probe.hpp"

namespace glassbox::trace {

/// The first thing that stopped a fragment, in the order of the logical pipeline.
enum class Fate : std::uint8_t { clipped, culled, scissor, discarded, alpha, stencil, depth, written };
std::string_view name_of(Fate fate);
std::string_view name_of(Gate gate);

/// An input or output of a shader.
struct NamedValue {
    std::string name;
    std::vector<double> numbers;
};

struct TexelRead {
    /// The shader's name for the texture.
    std::string texture;
    Image image;
    Texel at;
    /// Its share in the filtered result.
    float weight = 0;
    /// Decoded, so linear if the image is sRGB.
    Vector4f value;
};

/// A line of GLSL or HLSL gave a variable a value.
struct SourceLine {
    std::string file;
    int number = 0;
    NamedValue result;
    /// The line itself, if the file can be read.
    std::string text = {};
};

/// One run of a shader. Of its texels and of its lines, the first `max_records` are kept.
struct Invocation {
    static constexpr std::size_t max_records = 10000;

    std::string shader;
    std::vector<NamedValue> inputs, outputs;
    std::vector<TexelRead> texels;
    std::vector<SourceLine> lines;
};

struct VertexRecord {
    /// Into the mesh's attributes.
    std::uint32_t index = 0;
    Invocation run;
};

/// A vertex as the rasterizer got it.
struct CornerRecord {
    Vector4f clip_position;
    /// x and y in pixels from the picture's top left corner, snapped, and depth. None if w is not positive.
    std::optional<Vector3f> window;
    /// All that the geometry shader gave it. Empty without one.
    std::vector<NamedValue> emitted;
};

/// `incoming compare stored`. Depths are from 0 to 1, as rounded for the target. Stencil values are after the read
/// mask, and alpha's `stored` is the reference. The scissor's operands are the pixel's column and row in the image.
struct TestRecord {
    Gate gate = Gate::scissor;
    int sample = 0;
    Compare compare = Compare::always;
    double incoming = 0, stored = 0;
    bool passed = false;
};

struct BlendRecord {
    int target = 0, sample = 0;
    Blend equations;
    BlendStep step;
};

struct StoredColor {
    Format format = Format::rgba8unorm;
    /// Decoded, so linear if the image is sRGB.
    Vector4f value;
    /// What an 8-bit format holds.
    std::optional<std::array<int, 4>> bytes;

    bool operator==(const StoredColor&) const = default;
};

/// What one sample of a pass's targets holds.
struct SampleValue {
    std::vector<StoredColor> color;
    std::optional<float> depth;
    std::optional<int> stencil;

    bool operator==(const SampleValue&) const = default;
};
/// One for each sample.
using PixelValue = std::vector<SampleValue>;

/// A primitive at the pixel. One that was clipped or culled has no `shading`, `tests` or `blends`.
struct FragmentRecord {
    /// All count from 0. `emitted` counts the primitives that the geometry shader made of `primitive`.
    int pass = 0, draw = 0, instance = 0;
    std::uint32_t primitive = 0;
    int emitted = 0;
    std::string draw_name;
    State state;
    Fate fate = Fate::written;
    /// A sentence for any other fate than `written`, such as "hidden by a blended fragment of draw 2".
    std::string reason;

    std::vector<VertexRecord> vertices;
    /// Only its name, texels and lines: its inputs are the vertices' outputs, and its outputs are in `corners`.
    std::optional<Invocation> geometry;
    std::vector<CornerRecord> corners;
    /// Whether clipping cut a part off.
    bool cut = false;
    /// In square pixels, positive if counter-clockwise in the picture. Of a clipped triangle, the part at this pixel.
    float signed_area = 0;
    bool front_facing = true;
    /// A bit for each sample that it covers, or would have covered.
    std::uint32_t coverage = 0;

    /// What was rasterized, in pixels from the picture's top left corner: the triangle itself, a piece of a clipped
    /// one, or half of a point. A thin line has two ends.
    std::vector<Vector2f> triangle;
    /// The share of each of `corners` at the pixel's centre.
    Vector3f screen_weights = Vector3f::Zero(), perspective_weights = Vector3f::Zero();
    /// Its inputs are the interpolated varyings.
    Invocation shading;
    std::vector<TestRecord> tests;
    std::vector<BlendRecord> blends;

    std::uint32_t samples_written = 0;
    PixelValue before, after;
};

struct PassRecord {
    int pass = 0;
    std::string name;
    /// It does not draw to the image itself, but to one that a later pass copies or filters into it.
    bool upstream = false;
    bool clears_color = false, clears_depth = false, clears_stencil = false;
    /// After the clears, and after the last draw.
    PixelValue start, end;
};

struct PixelHistory {
    /// From the top left of the saved picture, and the row of the image that this is.
    int x = 0, y = 0, row = 0;
    std::string image_name;
    /// Those that draw to the image, that share their depth buffer with one that does, or that are upstream.
    std::vector<PassRecord> passes;
    /// In the order of drawing.
    std::vector<FragmentRecord> fragments;
    /// The image's own pixel in the end.
    PixelValue result;
    /// Into `fragments`, or -1.
    int owner_index = -1;

    /// The last fragment that wrote the pixel's colour (or depth, if there is no colour), unless a clear came later.
    const FragmentRecord* owner() const;
    const PassRecord& pass_of(const FragmentRecord& fragment) const;
};

/// The picture that a question is about: by default the last colour target that the passes draw or resolve to.
struct Subject {
    Image image = {};
    int layer = 0, level = 0;
};

struct HistoryOptions {
    Subject subject = {};
    /// Whether to record each line of GLSL and HLSL.
    bool source_lines = false;
};

/// A pixel outside the picture is an Error.
PixelHistory explain(std::span<const Pass> passes, int x, int y, const HistoryOptions& options = {});
inline PixelHistory explain(const Pass& pass, int x, int y, const HistoryOptions& options = {}) {
    return explain(std::span(&pass, 1), x, y, options);
}

/// Whole lines of text.
std::string to_text(const PixelHistory& history);
std::string to_text(const FragmentRecord& fragment);
/// Parts of a line: "pass 0, draw 2 'floor', primitive 7", "0.25 less 1: passed" and so on.
std::string title_of(const FragmentRecord& fragment);
std::string to_text(const TestRecord& test, const State& state);
std::string to_text(const BlendRecord& blend);
std::string to_text(const TexelRead& texel);
std::string to_text(const NamedValue& value);
std::string to_text(const SampleValue& value);

}  // namespace glassbox::trace
