// How frame files and messages spell each enumeration: WebGPU's words, where it has one.
#pragma once

#include <array>
#include <string_view>

#include "pipeline/mesh.hpp"
#include "pipeline/state.hpp"
#include "raster/texture.hpp"

namespace glassbox {

/// Indexed by the enumerator's value.
template <class Enum>
inline constexpr std::nullptr_t names_of = nullptr;

template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> name_list(Names... names) {
    return {names...};
}

template <>
inline constexpr auto names_of<Format> = std::apply([](const auto&... format) { return name_list(format.name...); },
                                                    formats);
template <>
inline constexpr auto names_of<Compare> = name_list("never", "less", "equal", "less-equal", "greater", "not-equal",
                                                    "greater-equal", "always");
template <>
inline constexpr auto names_of<Filter> = name_list("nearest", "linear");
template <>
inline constexpr auto names_of<MipmapFilter> = name_list("none", "nearest", "linear");
template <>
inline constexpr auto names_of<AddressMode> = name_list("repeat", "mirror-repeat", "clamp-to-edge", "clamp-to-border");
template <>
inline constexpr auto names_of<Topology> = name_list("point-list", "line-list", "line-strip", "triangle-list",
                                                     "triangle-strip", "triangle-fan", "line-list-adjacency",
                                                     "line-strip-adjacency", "triangle-list-adjacency",
                                                     "triangle-strip-adjacency");
template <>
inline constexpr auto names_of<StepMode> = name_list("vertex", "instance");
template <>
inline constexpr auto names_of<NumberType> = name_list("float", "int", "uint", "bool");
template <>
inline constexpr auto names_of<Stage> = name_list("vertex", "geometry", "fragment");
template <>
inline constexpr auto names_of<Convention> = name_list("opengl", "vulkan", "direct3d");
template <>
inline constexpr auto names_of<CullMode> = name_list("none", "front", "back");
template <>
inline constexpr auto names_of<FrontFace> = name_list("ccw", "cw");
template <>
inline constexpr auto names_of<PolygonMode> = name_list("fill", "line", "point");
template <>
inline constexpr auto names_of<StencilOp> = name_list("keep", "zero", "replace", "invert", "increment-clamp",
                                                      "decrement-clamp", "increment-wrap", "decrement-wrap");
template <>
inline constexpr auto names_of<BlendFactor> = name_list("zero", "one", "src", "one-minus-src", "src-alpha",
                                                        "one-minus-src-alpha", "dst", "one-minus-dst", "dst-alpha",
                                                        "one-minus-dst-alpha", "src-alpha-saturated", "constant",
                                                        "one-minus-constant", "constant-alpha",
                                                        "one-minus-constant-alpha", "src1", "one-minus-src1",
                                                        "src1-alpha", "one-minus-src1-alpha");
template <>
inline constexpr auto names_of<BlendOp> = name_list("add", "subtract", "reverse-subtract", "min", "max");

template <class Enum>
constexpr std::string_view name_of(Enum value) {
    return names_of<Enum>[static_cast<std::size_t>(value)];
}

}  // namespace glassbox
