// "state" and "textures" in a frame file.
#include "pipeline/io/frame_parts.hpp"

namespace glassbox::frame_parts {
namespace {

Viewport read_viewport(const Json& json) {
    const auto values = json.as<Vector4f>();
    return {values(0), values(1), values(2), values(3)};
}

Rect read_scissor(const Json& json) {
    constexpr int farthest = 1 << 30;
    const std::span<const double> values = json.numbers(4);
    const auto whole = [&](int i, int least) {
        return static_cast<int>(json.to_integer(values[i], least, farthest - 1));
    };
    return {whole(0, -farthest), whole(1, -farthest), whole(2, 0), whole(3, 0)};
}

DepthRange read_depth_range(const Json& json) {
    const auto values = json.as<Vector2f>();
    return {values(0), values(1)};
}

AlphaTest read_alpha_test(const Json& json) {
    json.with_keys({"compare", "reference"});
    AlphaTest test = {json.at("compare").as<Compare>()};
    json.read("reference", test.reference);
    return test;
}

StencilFace read_stencil_face(const Json& json) {
    json.with_keys({"compare", "failOp", "depthFailOp", "passOp"});
    StencilFace face;
    json.read("compare", face.compare);
    json.read("failOp", face.fail_op);
    json.read("depthFailOp", face.depth_fail_op);
    json.read("passOp", face.pass_op);
    return face;
}

BlendEquation read_blend_equation(const Json& json) {
    json.with_keys({"srcFactor", "dstFactor", "operation"});
    BlendEquation equation;
    json.read("srcFactor", equation.src_factor);
    json.read("dstFactor", equation.dst_factor);
    json.read("operation", equation.operation);
    return equation;
}

Blend read_blend(const Json& json) {
    json.with_keys({"color", "alpha"});
    Blend blend;
    json.read("color", blend.color, read_blend_equation);
    blend.alpha = blend.color;
    json.read("alpha", blend.alpha, read_blend_equation);
    return blend;
}

void read_write_mask(const Json& owner, std::uint8_t& mask) {
    const Json* json = owner.find("writeMask");
    if (json == nullptr) return;
    mask = write_none;
    for (const char letter : json->text()) {
        const std::size_t channel = std::string_view("rgba").find(letter);
        if (channel == std::string_view::npos)
            json->fail("'", json->text(), "' is not a subset of the letters 'rgba'; \"\" writes nothing");
        mask |= 1U << channel;
    }
}

}  // namespace

State read_state(const Json& json, State state) {
    json.with_keys({"viewport",        "depthRange",       "depthClamp",   "cullMode",
                    "frontFace",       "polygonMode",      "depthBias",    "depthBiasSlopeScale",
                    "depthBiasClamp",  "scissor",          "sampleMask",   "alphaTest",
                    "alphaToCoverage", "stencilFront",     "stencilBack",  "stencilReference",
                    "stencilReadMask", "stencilWriteMask", "depthCompare", "depthWrite",
                    "blend",           "blendConstant",    "writeMask",    "targets"});
    json.read("viewport", state.viewport, read_viewport);
    json.read("depthRange", state.depth_range, read_depth_range);
    json.read("depthClamp", state.depth_clamp);
    json.read("cullMode", state.cull_mode);
    json.read("frontFace", state.front_face);
    json.read("polygonMode", state.polygon_mode);
    json.read("depthBias", state.depth_bias);
    json.read("depthBiasSlopeScale", state.depth_bias_slope_scale);
    json.read("depthBiasClamp", state.depth_bias_clamp);

    json.read("scissor", state.scissor, read_scissor);
    // GPUs take 32 bits, of which ours are the first eight.
    if (const Json* mask = json.find("sampleMask")) state.sample_mask = mask->as<std::uint32_t>() & 255U;
    json.read("alphaTest", state.alpha_test, read_alpha_test);
    json.read("alphaToCoverage", state.alpha_to_coverage);

    json.read("stencilFront", state.stencil_front, read_stencil_face);
    json.read("stencilBack", state.stencil_back, read_stencil_face);
    json.read("stencilReference", state.stencil_reference);
    json.read("stencilReadMask", state.stencil_read_mask);
    json.read("stencilWriteMask", state.stencil_write_mask);
    json.read("depthCompare", state.depth_compare);
    json.read("depthWrite", state.depth_write);

    json.read("blend", state.blend, read_blend);
    json.read("blendConstant", state.blend_constant);
    read_write_mask(json, state.write_mask);
    return state;
}

std::vector<TargetState> read_target_states(const Json& list, const State& state) {
    std::vector<TargetState> targets;
    if (list.is(Json::Kind::null)) return targets;
    if (list.items().size() > max_color_targets) list.fail("a pass has at most ", max_color_targets, " colour targets");
    for (const Json* json : list.items()) {
        json->with_keys({"blend", "writeMask"});
        TargetState& target = targets.emplace_back(TargetState{state.blend, state.write_mask});
        json->read("blend", target.blend, read_blend);
        read_write_mask(*json, target.write_mask);
    }
    return targets;
}

Texture read_texture(const Json& json, const std::map<std::string, Image, std::less<>>& images) {
    json.with_keys({"image", "magFilter", "minFilter", "mipmapFilter", "addressModeU", "addressModeV", "borderColor",
                    "compare", "maxAnisotropy", "lodBias", "lodMinClamp", "lodMaxClamp"});
    Sampler sampler;
    json.read("magFilter", sampler.mag_filter);
    json.read("minFilter", sampler.min_filter);
    json.read("mipmapFilter", sampler.mipmap_filter);
    json.read("addressModeU", sampler.address_u);
    json.read("addressModeV", sampler.address_v);
    json.read("borderColor", sampler.border_color);
    json.read("compare", sampler.compare);
    if (const Json* most = json.find("maxAnisotropy"))
        sampler.max_anisotropy = static_cast<int>(most->integer(1, max_anisotropy_limit));
    json.read("lodBias", sampler.lod_bias);
    json.read("lodMinClamp", sampler.min_lod);
    json.read("lodMaxClamp", sampler.max_lod);
    if (sampler.min_lod > sampler.max_lod) json.fail("lodMinClamp is greater than lodMaxClamp");
    return {json.at("image").look_up("image", images).second, sampler};
}

}  // namespace glassbox::frame_parts
