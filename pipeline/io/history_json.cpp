#include "pipeline/io/history_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "pipeline/names.hpp"

namespace glassbox::trace {
namespace {

using Node = nlohmann::ordered_json;

/// A float keeps the fewest digits that give it back, and a whole number has no fraction.
Node node_of(double number) {
    if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number > 0 ? "inf" : "-inf";
    if (abs(number) <= 0x1p32 && number == trunc(number)) return static_cast<std::int64_t>(number);
    return Node::parse(fmt::format("{}", static_cast<float>(number)));
}

Node node_of(const Vector2f& v) { return Node::array({node_of(v.x()), node_of(v.y())}); }
Node node_of(const Vector3f& v) { return {node_of(v.x()), node_of(v.y()), node_of(v.z())}; }
Node node_of(const Vector4f& v) { return {node_of(v.x()), node_of(v.y()), node_of(v.z()), node_of(v.w())}; }

template <class Items>
Node list_of(const Items& items);

Node node_of(const std::vector<NamedValue>& values) {
    Node object = Node::object();
    for (const NamedValue& value : values) object[value.name] = list_of(value.numbers);
    return object;
}

Node node_of(const TexelRead& texel) {
    return {{"texture", texel.texture},
            {"x", texel.at.x},
            {"y", texel.at.y},
            {"layer", texel.at.layer},
            {"level", texel.at.level},
            {"sample", texel.at.sample},
            {"weight", node_of(texel.weight)},
            {"value", node_of(texel.value)}};
}

Node node_of(const SourceLine& line) {
    return {{"file", line.file},
            {"line", line.number},
            {"text", line.text},
            {"variable", line.result.name},
            {"value", list_of(line.result.numbers)}};
}

Node node_of(const Invocation& run) {
    return {{"shader", run.shader},
            {"inputs", node_of(run.inputs)},
            {"outputs", node_of(run.outputs)},
            {"texels", list_of(run.texels)},
            {"lines", list_of(run.lines)}};
}

Node node_of(const VertexRecord& vertex) {
    Node object = {{"index", vertex.index}};
    object.update(node_of(vertex.run));
    return object;
}

Node node_of(const CornerRecord& corner) {
    Node object = {{"clip", node_of(corner.clip_position)},
                   {"window", corner.window ? node_of(*corner.window) : Node()}};
    if (!corner.emitted.empty()) object["emitted"] = node_of(corner.emitted);
    return object;
}

Node node_of(const TestRecord& test) {
    if (test.gate == Gate::scissor)
        return {{"test", "scissor"},
                {"column", node_of(test.incoming)},
                {"row", node_of(test.stored)},
                {"passed", test.passed}};
    return {{"test", name_of(test.gate)},         {"sample", test.sample},
            {"incoming", node_of(test.incoming)}, {"compare", glassbox::name_of(test.compare)},
            {"stored", node_of(test.stored)},     {"passed", test.passed}};
}

Node node_of(const BlendRecord& blend) {
    const BlendStep& step = blend.step;
    return {{"target", blend.target},
            {"sample", blend.sample},
            {"colorOperation", glassbox::name_of(blend.equations.color.operation)},
            {"alphaOperation", glassbox::name_of(blend.equations.alpha.operation)},
            {"source", node_of(step.source)},
            {"sourceFactor", node_of(step.source_factor)},
            {"destination", node_of(step.destination)},
            {"destinationFactor", node_of(step.destination_factor)},
            {"result", node_of(step.result)}};
}

Node node_of(const StoredColor& color) {
    Node object = {{"format", glassbox::name_of(color.format)}, {"value", node_of(color.value)}};
    if (color.bytes) object["bytes"] = *color.bytes;
    return object;
}

Node node_of(const SampleValue& sample) {
    Node object = {{"color", list_of(sample.color)}};
    if (sample.depth) object["depth"] = node_of(*sample.depth);
    if (sample.stencil) object["stencil"] = *sample.stencil;
    return object;
}

Node node_of(const PassRecord& pass) {
    return {{"pass", pass.pass},
            {"name", pass.name},
            {"upstream", pass.upstream},
            {"clears", {{"color", pass.clears_color}, {"depth", pass.clears_depth}, {"stencil", pass.clears_stencil}}},
            {"start", list_of(pass.start)},
            {"end", list_of(pass.end)}};
}

Node node_of(const FragmentRecord& fragment) {
    Node object = {{"pass", fragment.pass},           {"draw", fragment.draw},
                   {"primitive", fragment.primitive}, {"fate", name_of(fragment.fate)},
                   {"reason", fragment.reason},       {"drawName", fragment.draw_name},
                   {"instance", fragment.instance},   {"vertices", list_of(fragment.vertices)}};
    if (fragment.geometry) {
        object["geometry"] = node_of(*fragment.geometry);
        object["emitted"] = fragment.emitted;
    }
    object.update(
        {{"corners", list_of(fragment.corners)},
         {"cut", fragment.cut},
         {"frontFacing", fragment.front_facing},
         {"signedArea", node_of(fragment.signed_area)},
         {"coverage", fragment.coverage},
         {"triangle", list_of(fragment.triangle)},
         {"weights",
          {{"screen", node_of(fragment.screen_weights)}, {"perspective", node_of(fragment.perspective_weights)}}}});
    if (fragment.fate > Fate::culled) object["shading"] = node_of(fragment.shading);
    object.update({{"tests", list_of(fragment.tests)},
                   {"blends", list_of(fragment.blends)},
                   {"before", list_of(fragment.before)},
                   {"after", list_of(fragment.after)}});
    return object;
}

template <class Items>
Node list_of(const Items& items) {
    Node list = Node::array();
    for (const auto& item : items) list.push_back(node_of(item));
    return list;
}

}  // namespace

std::string to_json(const PixelHistory& history) {
    Node own = Node::array(), upstream = Node::array();
    for (const FragmentRecord& fragment : history.fragments)
        (history.pass_of(fragment).upstream ? upstream : own).push_back(node_of(fragment));
    const Node all = {{"x", history.x},
                      {"y", history.y},
                      {"image", history.image_name},
                      {"result", list_of(history.result)},
                      {"passes", list_of(history.passes)},
                      {"fragments", std::move(own)},
                      {"upstream", std::move(upstream)}};
    return all.dump(2, ' ', false, Node::error_handler_t::replace) + "\n";
}

}  // namespace glassbox::trace
