#include "pipeline/trace/recorder.hpp"

#include "pipeline/trace/follower.hpp"
#include "pipeline/trace/reach.hpp"
#include "pipeline/trace/words.hpp"

namespace glassbox::trace {
namespace {

PixelValue pixel_value(const Pass& pass, int x, int row) {
    PixelValue samples;
    for (int sample = 0; sample < target_size(pass).samples; ++sample) {
        const DepthStencilTarget& depth = pass.depth_stencil;
        SampleValue& value = samples.emplace_back();
        if (depth.image) value = stored_value(depth.image, {x, row, depth.layer, depth.level, sample});
        for (const ColorTarget& target : pass.color)
            value.color.push_back(stored_color(target.image, {x, row, target.layer, target.level, sample}));
    }
    return samples;
}

/// Notes the texels and lines of one invocation at a time.
class InvocationRecorder final : public ShaderWatcher {
public:
    explicit InvocationRecorder(bool source_lines) : source_lines_(source_lines) {}

    ShaderWatcher* record(const Shader& shader, Invocation& into) {
        shader_ = &shader, run_ = &into, invocation = 0;
        into = {.shader = shader.info().name};
        return this;
    }

    void begin() override { listening_ = true; }
    void end() override { listening_ = false; }
    bool wants_lines() const override { return source_lines_; }

    void line(std::string_view file, int number, std::string_view variable, std::span<const double> value) override {
        if (run_->lines.size() < Invocation::max_records)
            run_->lines.push_back({std::string(file), number, {std::string(variable), {value.begin(), value.end()}}});
    }

    void texel_read(const Texture& texture, const Texel& at, float weight) {
        if (!listening_ || run_->texels.size() >= Invocation::max_records) return;
        const auto textures = shader_->textures();
        auto named = std::ranges::find(textures, &texture, [](const auto& entry) { return &entry.second; });
        if (named == textures.end())
            named = std::ranges::find(textures, texture.image, [](const auto& entry) { return entry.second.image; });
        const std::string& name = named != textures.end() ? named->first : texture.image.info().name;
        run_->texels.push_back({name.empty() ? "texture" : name, texture.image, at, weight, texture.image.read(at)});
    }

private:
    bool source_lines_, listening_ = false;
    const Shader* shader_ = nullptr;
    Invocation* run_ = nullptr;
};

/// Asks only whether a primitive comes to the pixel at all, since recording one takes far longer.
class Scout final : public Follower {
public:
    Scout(const Pass& pass, const DrawCall& call, int x, int row) : Follower(pass, call), x_(x), row_(row) {}

    bool finds(int instance, std::uint32_t id) {
        found_ = false;
        draw_primitive(instance, id);
        return found_;
    }

private:
    Bounds<> set_up(const ScreenPrimitive& primitive) override {
        found_ |= primitive.raster.bounds.contains(x_, row_);
        return {};
    }
    void rasterized(const ShadedPrimitive& primitive, PrimitiveFate /*fate*/) override {
        if (!found_)
            rasterize_regardless(call_, primitive, false, [&](const ScreenPrimitive& piece) { set_up(piece); });
    }
    void finished(const Merged& /*merged*/) override {}

    int x_, row_;
    bool found_ = false;
};

class PixelRecorder final : public Follower {
public:
    PixelRecorder(const Pass& pass, const DrawCall& call, int pass_index, int draw_index, bool source_lines,
                  PixelHistory& history)
        : Follower(pass, call), history_(history), invocations_(source_lines) {
        primitive_ = {.pass = pass_index, .draw = draw_index, .draw_name = call.draw.name, .state = call.state};
    }

private:
    void assembled(const InputPrimitive& primitive, int instance) override {
        Follower::assembled(primitive, instance);
        primitive_.instance = instance;
        primitive_.primitive = primitive.id;
        primitive_.emitted = -1;
        primitive_.vertices.clear();
    }

    ShaderWatcher* shading(Stage stage) override {
        const Program& program = call_.draw.program;
        if (stage == Stage::vertex)
            return invocations_.record(*program.vertex(), primitive_.vertices.emplace_back().run);
        if (stage == Stage::geometry) return invocations_.record(*program.geometry(), primitive_.geometry.emplace());
        fragment_ = primitive_;
        return invocations_.record(*program.fragment(), fragment_.shading);
    }

    void texel_read(const Texture& texture, const Texel& at, float weight) override {
        invocations_.texel_read(texture, at, weight);
    }

    void vertex_shaded(int corner, ShadedVertex<> outputs) override {
        VertexRecord& vertex = primitive_.vertices[corner];
        vertex.index = input_.vertex[corner];
        vertex.run.inputs = attributes_of(call_, vertex.index, instance_);
        vertex.run.outputs = named_values(call_.draw.program.vertex()->info().outputs, outputs);
    }

    void rasterizing(const ShadedPrimitive& primitive) override {
        ++primitive_.emitted;
        fragments_before_ = history_.fragments.size();
        primitive_.corners.clear();
        for (int v = 0; v < primitive.vertex_count; ++v) {
            CornerRecord& corner = primitive_.corners.emplace_back();
            corner.clip_position = clip_position_of(call_.links, primitive.vertex[v]);
            if (corner.clip_position.w() > 0) {
                const WindowVertex<> window = to_window(call_, corner.clip_position, *this);
                const Vector2f at = picture_point(call_, window.at);
                corner.window = Vector3f(at.x(), at.y(), window.depth);
            }
            if (const ShaderPointer& geometry = call_.draw.program.geometry())
                corner.emitted = named_values(geometry->info().outputs, primitive.vertex[v]);
        }
    }

    Bounds<> set_up(const ScreenPrimitive& /*primitive*/) override { return one_pixel(history_.x, history_.row); }

    void merging(const ScreenPrimitive& primitive, const Fragment<>& fragment, Slots<const float> in,
                 Slots<const float> out) override {
        Follower::merging(primitive, fragment, in, out);
        const ShaderInfo& shader = call_.draw.program.fragment()->info();
        fragment_.shading.inputs = named_values(shader.inputs, in);
        fragment_.shading.outputs = named_values(shader.outputs, out);
        fragment_.before = pixel_value(pass_, history_.x, history_.row);
        note_piece(primitive, fragment.coverage);

        const NoProbe unwatched;
        const std::uint32_t alive = surviving_samples(
            call_, fragment, [&](int slot) { return out[slot]; }, unwatched);
        samples_.clear();
        for (int sample = 0; sample < call_.targets.samples; ++sample)
            if ((alive >> sample & 1U) != 0) samples_.push_back(sample);
        next_sample_ = 0;
    }

    void tested(Gate gate, double incoming, double stored, bool passed) override {
        Follower::tested(gate, incoming, stored, passed);
        const State& state = call_.state;
        TestRecord test{gate, 0, state.alpha_test.compare, incoming, stored, passed};
        if (gate == Gate::scissor && !state.scissor) return;
        if (gate == Gate::scissor) test.compare = Compare::always;
        if (gate >= Gate::stencil) {
            // The merger takes the samples in turn, and each begins with the same test.
            const bool has_stencil = DepthStencilRules(call_, fragment_.front_facing).has_stencil;
            if (gate == (has_stencil ? Gate::stencil : Gate::depth)) ++next_sample_;
            test.sample = samples_[next_sample_ - 1];
            test.compare = state.stencil_face(fragment_.front_facing).compare;
        }
        if (gate == Gate::depth) {
            const auto depth = [&](double code) {
                return decode_depth(*call_.targets.depth_format, static_cast<std::int32_t>(code));
            };
            test = {gate, test.sample, state.depth_compare, depth(incoming), depth(stored), passed};
        }
        fragment_.tests.push_back(test);
    }

    void blended(int target, const BlendStep& step) override {
        const auto earlier = std::ranges::count(fragment_.blends, target, &BlendRecord::target);
        const int sample = samples_[next_sample_ > 0 ? next_sample_ - 1 : earlier];
        fragment_.blends.push_back({target, sample, call_.state.target(target).blend, step});
    }

    void finished(const Merged& merged) override {
        fragment_.samples_written = merged.samples_written;
        add_fragment(merged.fate);
    }

    /// If it left no fragment here, would it have, but for culling or but for clipping?
    void rasterized(const ShadedPrimitive& primitive, PrimitiveFate /*fate*/) override {
        for (const Fate fate : {Fate::culled, Fate::clipped}) {
            if (history_.fragments.size() > fragments_before_) return;
            fragment_ = primitive_;
            rasterize_regardless(call_, primitive, fate == Fate::culled, [&](const ScreenPrimitive& piece) {
                const RasterPrimitive<>& raster = piece.raster;
                const std::uint32_t coverage = coverage_at(raster, edges_of(raster.corner, raster.is_line), history_.x,
                                                           history_.row, call_.targets.samples);
                if (coverage != 0) note_piece(piece, coverage);
            });
            if (fragment_.coverage == 0) continue;
            fragment_.before = pixel_value(pass_, history_.x, history_.row);
            add_fragment(fate);
        }
    }

    void note_piece(const ScreenPrimitive& piece, std::uint32_t coverage) {
        const RasterPrimitive<>& raster = piece.raster;
        fragment_.coverage |= coverage;
        fragment_.front_facing = raster.front_facing;
        if (fragment_.corners.size() == 3 && call_.state.polygon_mode == PolygonMode::fill)
            fragment_.signed_area = area_in_picture(call_, raster);
        const auto is_new = [](const ClipVertex* corner) { return std::ranges::count(corner->weights, 0.0) != 2; };
        fragment_.cut = std::ranges::any_of(piece.clipped, is_new);
        fragment_.triangle.clear();
        for (int i = 0; i < (raster.is_line ? 2 : 3); ++i)
            fragment_.triangle.push_back(picture_point(call_, raster.corner[i]));
        note_weights(piece);
    }

    /// The rasterizer's weights are those of the piece's corners, each of which is a mix of the primitive's own.
    void note_weights(const ScreenPrimitive& piece) {
        const Vector2f centre = sample_point(history_.x, history_.row, {half_pixel, half_pixel});
        const Barycentrics<> weights = barycentrics_at(piece.raster.planes, centre.x(), centre.y());
        for (int v = 0; v < std::ssize(fragment_.corners); ++v) {
            std::array<float, 3> in_clip_space{}, on_screen{};
            for (int i = 0; i < 3; ++i) {
                const ClipVertex& corner = *piece.clipped[i];
                in_clip_space[i] = static_cast<float>(corner.weights[v]);
                on_screen[i] =
                    static_cast<float>(corner.weights[v] * fragment_.corners[v].clip_position.w() / corner.position[3]);
            }
            fragment_.perspective_weights(v) = weights.perspective.mix(in_clip_space);
            fragment_.screen_weights(v) = weights.screen.mix(on_screen);
        }
    }

    void add_fragment(Fate fate) {
        fragment_.fate = fate;
        fragment_.after = pixel_value(pass_, history_.x, history_.row);
        history_.fragments.push_back(std::move(fragment_));
    }

    PixelHistory& history_;
    InvocationRecorder invocations_;
    /// What is known of the primitive so far, and of its latest fragment.
    FragmentRecord primitive_, fragment_;
    std::size_t fragments_before_ = 0;
    /// Those that reach the stencil test, and how many of them have.
    std::vector<int> samples_;
    std::ptrdiff_t next_sample_ = 0;
};

}  // namespace

StoredColor stored_color(const Image& image, const Texel& at) {
    StoredColor color{image.info().format, image.read(at), {}};
    if (image.format().is_8_bit()) {
        const auto byte = [&](int i) { return as_int(image.word(at) >> (8 * i) & 255U); };
        color.bytes = {byte(0), byte(1), byte(2), image.format().channels == 4 ? byte(3) : 255};
    }
    return color;
}

SampleValue stored_value(const Image& image, const Texel& at) {
    if (!image.format().is_depth()) return {.color = {stored_color(image, at)}};
    SampleValue value{.depth = image.read(at).x()};
    if (image.format().has_stencil()) value.stencil = image.read_stencil(at);
    return value;
}

bool is_translucent(const BlendStep& step) { return !step.destination_factor.head<3>().isZero(0); }

void record_pass(const Pass& pass, int index, bool source_lines, PixelHistory& history) {
    const int x = history.x, row = history.row;
    const DepthStencilTarget& depth = pass.depth_stencil;
    PassRecord record{
        .pass = index,
        .name = pass.name,
        .clears_color = std::ranges::any_of(pass.color, [](const ColorTarget& t) { return t.clear.has_value(); }),
        .clears_depth = depth.image && depth.clear_depth,
        .clears_stencil = depth.image && depth.image.format().has_stencil() && depth.clear_stencil,
        .start = pixel_value(pass, x, row)};

    const TargetLayout targets(pass);
    for (int draw = 0; draw < std::ssize(pass.draws); ++draw) {
        const DrawCall call(pass.draws[draw], targets);
        Scout scout(pass, call, x, row);
        PixelRecorder recorder(pass, call, index, draw, source_lines, history);
        for (int instance = 0; instance < call.draw.instances; ++instance) {
            for (const std::uint32_t id : primitives_near(call, instance, x, row)) {
                if (!scout.finds(instance, id)) continue;
                const SamplerProbeScope lent(&recorder);
                recorder.draw_primitive(instance, id);
            }
        }
    }
    record.end = pixel_value(pass, x, row);
    history.passes.push_back(std::move(record));
}

}  // namespace glassbox::trace
