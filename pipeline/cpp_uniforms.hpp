// The data members of a C++ shader are its uniforms and textures. This lists and sets them by name.
#pragma once

#include "pipeline/varyings.hpp"

namespace glassbox::uniforms {

/// Numbers, fixed-size Eigen matrices and arrays of those.
template <class T>
constexpr bool is_numeric() {
    if constexpr (varyings::is_array<T>) {
        return is_numeric<typename T::value_type>();
    } else if constexpr (varyings::Matrix<T>) {
        return T::SizeAtCompileTime > 0;
    } else {
        return Plain<T>;
    }
}

/// Names match whatever their case and underscores, so `view_projection` takes a frame's `viewProjection`.
bool same_name(std::string_view a, std::string_view b);

template <class Map>
const typename Map::mapped_type* find(const Map& values, std::string_view name) {
    for (const auto& [key, value] : values)
        if (same_name(key, name)) return &value;
    return nullptr;
}

void check_size(std::string_view name, std::size_t given, std::size_t wanted);

/// Lambdas and classes with constructors keep their members to themselves.
template <class Code, class Visit>
void for_each_member(Code& code, const Visit& visit) {
    if constexpr (reflection::Struct<std::remove_const_t<Code>>) reflection::for_each_named_field(code, visit);
}

/// Those inside a member that is a struct are named as in GLSL: `material.albedo`.
template <class Code>
std::vector<std::pair<std::string, Texture>> textures_of(const Code& code) {
    std::vector<std::pair<std::string, Texture>> textures;
    for_each_member(code, [&]<class T>(std::string_view name, const T& member) {
        if constexpr (std::same_as<T, Texture>) {
            textures.emplace_back(name, member);
        } else if constexpr (std::same_as<T, std::optional<Texture>>) {
            if (member) textures.emplace_back(name, *member);
        } else if constexpr (std::is_class_v<T> && !varyings::is_array<T>) {
            for (auto& [inner, texture] : textures_of(member))
                textures.emplace_back(std::string(name) + "." + inner, std::move(texture));
        }
    });
    return textures;
}

template <class Code>
Bindings bindings_of(const Code& code) {
    Bindings bindings;
    for (auto& texture : textures_of(code)) bindings.textures.insert(std::move(texture));
    for_each_member(code, [&]<class T>(std::string_view name, const T& member) {
        if constexpr (is_numeric<T>()) {
            std::vector<double>& values = bindings.uniforms[std::string(name)];
            varyings::for_each_number(member, [&](auto number) { values.push_back(static_cast<double>(number)); });
        }
    });
    return bindings;
}

template <class Code>
Code rebound(Code code, const Bindings& changes) {
    for_each_member(code, [&]<class T>(std::string_view name, T& member) {
        if constexpr (std::same_as<T, Texture> || std::same_as<T, std::optional<Texture>>) {
            if (const Texture* texture = find(changes.textures, name)) member = *texture;
        } else if constexpr (is_numeric<T>() && !std::is_const_v<T>) {
            const std::vector<double>* values = find(changes.uniforms, name);
            if (values == nullptr) return;
            std::size_t count = 0;
            varyings::for_each_number(member, [&]<class N>(N& number) {
                using Limits = std::numeric_limits<N>;
                if (count < values->size())
                    number = static_cast<N>(clamp((*values)[count], Limits::lowest(), Limits::max()));
                ++count;
            });
            check_size(name, values->size(), count);
        }
    });
    return code;
}

}  // namespace glassbox::uniforms
