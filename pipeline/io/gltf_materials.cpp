#include "pipeline/io/gltf.hpp"
#include "pipeline/shading/tone_mapping.hpp"

namespace glassbox::gltf {
namespace {

AddressMode address_mode_of(int wrap) {
    if (wrap == TINYGLTF_TEXTURE_WRAP_REPEAT) return AddressMode::repeat;
    if (wrap == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return AddressMode::clamp_to_edge;
    if (wrap == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT) return AddressMode::mirror_repeat;
    fail("glTF has no wrap mode ", wrap);
}

/// Filters that the file leaves open are trilinear.
Sampler sampler_of(const tinygltf::Sampler& source) {
    Sampler sampler{.address_u = address_mode_of(source.wrapS), .address_v = address_mode_of(source.wrapT)};
    const auto minifies_by = [&](int one, int other) { return source.minFilter == one || source.minFilter == other; };
    if (source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampler.mag_filter = Filter::nearest;
    if (source.minFilter == TINYGLTF_TEXTURE_FILTER_NEAREST ||
        minifies_by(TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR))
        sampler.min_filter = Filter::nearest;
    if (minifies_by(TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST)) {
        sampler.mipmap_filter = MipmapFilter::nearest;
    } else if (!minifies_by(TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR)) {
        sampler.mipmap_filter = MipmapFilter::linear;
    }
    return sampler;
}

float extension_number(const tinygltf::ExtensionMap& extensions, const std::string& extension, const std::string& key,
                       float absent) {
    return vector_of<1>(extension_numbers(extensions, extension, key), key, Vec<float, 1>(absent))(0);
}

/// The place of a TEXCOORD set among those in use, to which it is added if it is new.
int slot_of_set(std::vector<int>& uv_sets, int set) {
    if (std::ranges::find(uv_sets, set) == uv_sets.end()) uv_sets.push_back(set);
    return static_cast<int>(std::ranges::find(uv_sets, set) - uv_sets.begin());
}

template <class TextureInfo>
void read_map(const File& file, const TextureInfo& info, TextureMap SurfaceInputs::*member, ReadMaterial& into) {
    if (info.index == -1) return;
    const tinygltf::Texture& texture = item(file.model.textures, info.index, "textures");
    TextureMap& map = into.material.material.surface.*member;
    within("textures", info.index, [&] {
        if (texture.source == -1) fail("it has no PNG or JPEG source");
        item(file.model.images, texture.source, "images");
        map.texture = {{},
                       sampler_of(texture.sampler == -1 ? tinygltf::Sampler()
                                                        : item(file.model.samplers, texture.sampler, "samplers"))};
    });
    into.material.pictures.push_back({member, static_cast<std::size_t>(texture.source)});

    const std::string transform = "KHR_texture_transform";
    map.tiling = vector_of<2>(extension_numbers(info.extensions, transform, "scale"), "scale", map.tiling);
    map.offset = vector_of<2>(extension_numbers(info.extensions, transform, "offset"), "offset", map.offset);
    map.rotation = extension_number(info.extensions, transform, "rotation", 0);
    const int other_set = extension_index(info.extensions, transform, "texCoord");
    map.uv_set = slot_of_set(into.uv_sets, other_set >= 0 ? other_set : info.texCoord);
    if (map.uv_set > 1) fail("its textures use more than two sets of coordinates, which is the limit");
}

AlphaMode alpha_mode_of(const std::string& name) {
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    fail("the alphaMode is '", name, "', but must be OPAQUE, MASK or BLEND");
}

/// Plain glass would otherwise hide what it is there to show. This keeps its shine, and darkens what is behind it.
void imitate_transmission(const tinygltf::Material& source, SurfaceInputs& surface) {
    const std::string extension = "KHR_materials_transmission";
    const float clear =
        saturate(extension_number(source.extensions, extension, "transmissionFactor", 0)) * (1 - surface.metallic);
    if (clear <= 0 || surface.alpha_mode != AlphaMode::opaque ||
        source.extensions.at(extension).Has("transmissionTexture"))
        return;
    const Vector3f tint = surface.base_color.head<3>();
    surface.base_color = vec4(tint * (1 - 0.85F * clear), 1 - 0.8F * clear * luminance(tint));
    surface.alpha_mode = AlphaMode::blend;
}

/// Velvet gets much of its colour from its sheen, so some of that goes into the base colour.
void imitate_sheen(const tinygltf::Material& source, SurfaceInputs& surface) {
    const std::string extension = "KHR_materials_sheen", key = "sheenColorFactor";
    const Vector3f sheen = vector_of<3>(extension_numbers(source.extensions, extension, key), key, Vector3f::Zero());
    if (sheen == Vector3f::Zero() || source.extensions.at(extension).Has("sheenColorTexture")) return;
    surface.base_color.head<3>() += (Vector3f::Ones() - surface.base_color.head<3>()).cwiseProduct(sheen) * 0.3F;
}

void read_surface(const File& file, const tinygltf::Material& source, ReadMaterial& into) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    SurfaceInputs& surface = into.material.material.surface;
    surface.base_color = vector_of<4>(pbr.baseColorFactor, "baseColorFactor", Vector4f::Ones());
    surface.alpha_mode = alpha_mode_of(source.alphaMode);
    surface.alpha_cutoff = static_cast<float>(source.alphaCutoff);
    read_map(file, pbr.baseColorTexture, &SurfaceInputs::base_color_map, into);
    if (source.extensions.contains("KHR_materials_unlit")) {
        surface.model = ShadingModel::unlit;
        return;
    }

    surface.metallic = saturate(static_cast<float>(pbr.metallicFactor));
    surface.roughness = saturate(static_cast<float>(pbr.roughnessFactor));
    surface.normal_scale = static_cast<float>(source.normalTexture.scale);
    surface.occlusion_strength = saturate(static_cast<float>(source.occlusionTexture.strength));
    surface.emission = vector_of<3>(source.emissiveFactor, "emissiveFactor", Vector3f::Zero()) *
                       extension_number(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength", 1);
    read_map(file, pbr.metallicRoughnessTexture, &SurfaceInputs::metallic_roughness_map, into);
    read_map(file, source.normalTexture, &SurfaceInputs::normal_map, into);
    read_map(file, source.occlusionTexture, &SurfaceInputs::occlusion_map, into);
    if (surface.emission != Vector3f::Zero())
        read_map(file, source.emissiveTexture, &SurfaceInputs::emission_map, into);
    imitate_transmission(source, surface);
    imitate_sheen(source, surface);
}

}  // namespace

ReadMaterial read_material(const File& file, int index) {
    const tinygltf::Material default_material;
    const tinygltf::Material& source = index == -1 ? default_material : item(file.model.materials, index, "materials");
    ReadMaterial read;
    read.material.material.name = source.name;
    if (source.doubleSided) read.material.material.state.cull_mode = CullMode::none;
    within("materials", index, [&] { read_surface(file, source, read); });
    for (const int set : {0, 1}) slot_of_set(read.uv_sets, set);
    return read;
}

}  // namespace glassbox::gltf
