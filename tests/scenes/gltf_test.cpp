#include "tests/scenes/helpers.hpp"

namespace glassbox::test {
namespace {

template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

/// A glTF file, put together from pieces of JSON. Accessor 0 is a triangle in the plane z = 0.
class TestGltf {
public:
    TestGltf() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, R"("componentType": 5126, "type": "VEC3", "count": 3)"); }

    /// Adds a buffer view, and an accessor on it. Both have the next index.
    template <class T>
    void add(const std::vector<T>& numbers, const std::string& accessor, const std::string& view = "") {
        const std::string comma = count_ == 0 ? "" : ",";
        views_ += join_text(comma, R"({"buffer": 0, "byteOffset": )", buffer_.size(), R"(, "byteLength": )",
                            numbers.size() * sizeof(T), view, "}");
        accessors_ += join_text(comma, R"({"bufferView": )", count_++, ",", accessor, "}");
        buffer_ += bytes_of(numbers);
        buffer_.resize((buffer_.size() + 3) / 4 * 4);
    }

    std::string nodes = R"({"mesh": 0})", primitive = R"("attributes": {"POSITION": 0})", mesh, more;
    Scratch scratch;

    std::filesystem::path as_gltf() const {
        scratch.write("the data+.bin", buffer_);
        return scratch.write("model.gltf", json(R"("uri": "the%20data%2B.bin",)"));
    }
    std::string glb_bytes() const {
        std::string text = json("");
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t number) {
            return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(number)});
        };
        return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" + text +
               word(buffer_.size()) + word(0x4e4942) + buffer_;
    }
    Shape shape() const { return load_shape(as_gltf()); }
    Model model() const { return load_model(as_gltf()); }

private:
    std::string json(const std::string& uri) const {
        return join_text(R"({"asset": {"version": "2.0"}, "nodes": [)", nodes, R"(], "meshes": [{"primitives": [{)",
                         primitive, "}]", mesh, R"(}], "buffers": [{)", uri, R"("byteLength": )", buffer_.size(),
                         R"(}], "bufferViews": [)", views_, R"(], "accessors": [)", accessors_, "]", more, "}");
    }

    std::string buffer_, views_, accessors_;
    int count_ = 0;
};

std::vector<Vector3f> corners_of(const Shape& shape) {
    std::vector<Vector3f> corners;
    for (const std::uint32_t index : shape.indices) corners.push_back(shape.positions[index]);
    return corners;
}

/// The sRGB codes in the middle of the triangle, seen from +Z against blue.
Vector3f triangle_color(const TestGltf& file) {
    const Frame frame = load_model_frame(file.as_gltf(), {.size = {{16, 16}},
                                                          .eye = Vector3f(0.3F, 0.3F, 1),
                                                          .target = Vector3f(0.3F, 0.3F, 0),
                                                          .background = Vector4f(0, 0, 1, 1)});
    render(frame.passes);
    return floor(rgb_at(to_picture(frame.image()), 8, 8) * 255 + Vector3f::Constant(0.5F));
}

}  // namespace

TEST_CASE("a .gltf and a .glb give the same triangle, with a flat normal") {
    TestGltf file;
    file.nodes = R"({"name": "a \"1.0 ", "mesh": 0.0})";
    CHECK(file.model().scene.nodes.at(0).name == "a \"1.0 ");
    for (const Shape& shape : {file.shape(), load_shape(file.scratch.write("MODEL.GLB", file.glb_bytes()))}) {
        CHECK(corners_of(shape) == std::vector<Vector3f>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
        CHECK(shape.normals == std::vector<Vector3f>(3, {0, 0, 1}));
    }
}

TEST_CASE("accessors may be interleaved, normalized and sparse") {
    TestGltf file;
    file.add<std::int16_t>({99, 0, 0, -32768, 99, 32767, 0, 0, 99, 0, 32767, 0},
                           R"("componentType": 5122, "type": "VEC3", "count": 3, "normalized": true, "byteOffset": 2)",
                           R"(, "byteStride": 8)");
    file.add<std::uint8_t>({255, 51, 0, 255, 51, 0, 255, 51, 0},
                           R"("componentType": 5121, "type": "VEC3", "count": 3, "normalized": true,
        "sparse": {"count": 1, "indices": {"bufferView": 3, "componentType": 5121}, "values": {"bufferView": 3, "byteOffset": 1}})");
    file.add<std::uint8_t>({1, 0, 0, 255}, R"("componentType": 5121, "type": "SCALAR", "count": 1)");
    file.primitive = R"("attributes": {"POSITION": 1, "COLOR_0": 2})";
    const Shape shape = file.shape();
    CHECK(corners_of(shape) == std::vector<Vector3f>{{0, 0, -1}, {1, 0, 0}, {0, 1, 0}});
    CHECK(shape.colors == std::vector<Vector4f>{{1, 0.2F, 0, 1}, {0, 0, 1, 1}, {1, 0.2F, 0, 1}});
}

TEST_CASE("strips, fans and loops are unrolled in glTF's order") {
    const auto [mode, expected] = GENERATE(table<int, std::vector<float>>({{0, {0, 1, 2, 3}},
                                                                           {1, {0, 1, 2, 3}},
                                                                           {2, {0, 1, 1, 2, 2, 3, 3, 0}},
                                                                           {3, {0, 1, 1, 2, 2, 3}},
                                                                           {4, {0, 1, 2}},
                                                                           {5, {0, 1, 2, 1, 3, 2}},
                                                                           {6, {0, 1, 2, 0, 2, 3}}}));
    TestGltf file;
    file.add<float>({0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0}, R"("componentType": 5126, "type": "VEC3", "count": 4)");
    file.primitive = join_text(R"("attributes": {"POSITION": 1}, "mode": )", mode);
    std::vector<float> order;
    for (const Vector3f& corner : corners_of(file.shape())) order.push_back(corner.x());
    CHECK(order == expected);
}

TEST_CASE("a node is scaled, turned and moved, and then follows its parent") {
    TestGltf file;
    file.nodes = R"({"children": [1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,7,1]},
                    {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.7071068, 0.7071068], "translation": [5, 0, 0]})";
    CHECK(gap(corners_of(file.shape())[1], Vector3f(5, 2, 7)) < 1e-5);
}

TEST_CASE("morph targets and skins take the pose that the file stores") {
    TestGltf file;
    file.add<std::uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
                           R"("componentType": 5121, "type": "VEC4", "count": 3)");
    file.add<float>({1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 0, 1, 0, 0}, R"("componentType": 5126, "type": "VEC4", "count": 3)");
    const Matrix4f still = Matrix4f::Identity(), unbind = translation({0, 0, -1});
    std::vector<float> matrices(still.data(), still.data() + 16);
    matrices.insert(matrices.end(), unbind.data(), unbind.data() + 16);
    file.add(matrices, R"("componentType": 5126, "type": "MAT4", "count": 2)");
    file.primitive = R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}])";
    file.mesh = R"(, "weights": [0.5])";
    CHECK(corners_of(file.shape())[1] == Vector3f(1.5F, 0, 0));

    file.nodes = R"({"mesh": 0, "skin": 0, "weights": [1], "translation": [9, 9, 9]}, {}, {"translation": [0, 0, 5]})";
    file.more = R"(, "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}])";
    CHECK(corners_of(file.shape()) == std::vector<Vector3f>{{0, 0, 0}, {2, 0, 2}, {0, 2, 4}});
    file.more = R"(, "skins": [{"joints": [1]}])";
    CHECK_THROWS_WITH(file.shape(), Catch::Contains("has the joint 1"));
}

TEST_CASE("colours, alpha modes and sides are drawn as glTF says") {
    TestGltf file;
    file.primitive += R"(, "material": 0)";
    const auto color_with = [&](const std::string& keys) {
        file.more =
            R"(, "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0, 0.5]}, "extensions": {"KHR_materials_unlit": {}})" +
            keys + "}]";
        return triangle_color(file);
    };
    const Vector3f solid(188, 255, 0), background(0, 0, 255);
    CHECK(color_with("") == solid);
    CHECK(color_with(R"(, "alphaMode": "MASK")") == solid);
    CHECK(color_with(R"(, "alphaMode": "MASK", "alphaCutoff": 0.51)") == background);
    CHECK(color_with(R"(, "alphaMode": "BLEND")") == Vector3f(137, 188, 188));

    file.nodes = R"({"mesh": 0, "scale": [1, 1, -1]})";
    CHECK(color_with("") == background);
    CHECK(color_with(R"(, "doubleSided": true)") == solid);
    file.nodes = R"({"mesh": 0, "scale": [-1, 1, 1], "translation": [1, 0, 0]})";
    CHECK(color_with("") == solid);
}

TEST_CASE("textures are decoded once, as colour or as data, and only if they are used") {
    TestGltf file;
    file.scratch.write("maps/Grey.png", encode_png(row_texture({Vector4f::Constant(0.5F)}).image));
    file.add<float>({0, 0, 1, 0, 0, 1}, R"("componentType": 5126, "type": "VEC2", "count": 3)");
    file.primitive = R"("attributes": {"POSITION": 0, "TEXCOORD_2": 1}, "material": 0)";
    file.more =
        R"(, "images": [{"uri": "MAPS\\grey.png"}, {"uri": "absent.png"}], "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "samplers": [{"minFilter": 9984, "wrapT": 33648}],
        "materials": [{"emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0}, "normalTexture": {"index": 0, "texCoord": 2},
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3], "texCoord": 2}}}}},
            {"occlusionTexture": {"index": 1}}])";
    const Node node = file.model().scene.nodes.at(0);
    const SurfaceInputs& surface = node.material->surface;
    CHECK(surface.base_color_map.texture->image == surface.emission_map.texture->image);
    CHECK(surface.base_color_map.texture->image.read({}).x() == Approx(0.215861));
    CHECK(surface.normal_map.texture->image.read({}).x() == Approx(128 / 255.0));
    CHECK(surface.base_color_map.tiling == Vector2f(2, 3));
    CHECK(surface.normal_map.texture->sampler.address_v == AddressMode::mirror_repeat);
    CHECK(surface.normal_map.texture->sampler.mipmap_filter == MipmapFilter::nearest);
    CHECK(surface.emission == Vector3f(4, 2, 0));
    CHECK(node.mesh.attribute(tangent_location)->count() == 3);

    file.primitive = R"("attributes": {"POSITION": 0}, "material": 1)";
    CHECK_THROWS_WITH(file.model(), Catch::Contains("model.gltf") && Catch::Contains("absent.png"));
}

TEST_CASE("cameras and lights face along their node's -Z, whatever its scale") {
    TestGltf file;
    file.nodes +=
        R"(, {"camera": 0, "translation": [4, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "scale": [3, 3, 3],
                        "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    file.more =
        R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25, "aspectRatio": 2}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 9, "spot": {"outerConeAngle": 0.5}}]}})";
    const Model model = file.model();
    CHECK(gap(transform_point(model.cameras.at(0).camera.world_to_view, Vector3f(0, 1, 0)), Vector3f(0, 1, -4)) < 1e-5);
    CHECK(model.cameras[0].camera.far == infinity);
    CHECK(gap(model.scene.lights.at(0).direction, Vector3f(-1, 0, 0)) < 1e-6);
    CHECK(model.scene.lights[0].range == 9);
    CHECK(load_model_frame(file.as_gltf()).image().height() == 640);
}

TEST_CASE("a broken glTF is refused with its place and the cause") {
    TestGltf file;
    const auto refused = [&](const std::string& cause) {
        CHECK_THROWS_WITH(file.model(), Catch::Contains("model.gltf") && Catch::Contains(cause));
    };
    SECTION("accessors") {
        const auto [keys, cause] = GENERATE(table<std::string, std::string>({
            {R"("componentType": 5126, "type": "VEC3", "count": 2)", "accessors[1]: its 2 elements of 12 bytes"},
            {R"("componentType": 5126, "type": "VEC3", "count": 1, "byteOffset": 4294967292)", "run past the end"},
            {R"("componentType": 5126, "type": "VEC3", "count": 2000000000)", "the limit is"},
            {R"("componentType": 5126, "type": "VEC2", "count": 1)", "2 components"},
            {R"("componentType": 5126, "type": "VEC3", "count": 1, "sparse": {"count": 1, "values": {"bufferView": 1},
                "indices": {"bufferView": 1, "componentType": 5125}})",
             "sparse indices"},
        }));
        file.add<float>({1, 2, 3}, keys);
        file.primitive = R"("attributes": {"POSITION": 1})";
        refused(cause);
    }
    SECTION("indices") {
        file.add<std::uint16_t>({0, 1, 3}, R"("componentType": 5123, "type": "SCALAR", "count": 3)");
        file.primitive += R"(, "indices": 1)";
        refused("meshes[0].primitives[0]: index number 2 is 3");
    }
    SECTION("nodes") {
        const auto [nodes, cause] = GENERATE(table<std::string, std::string>({
            {R"({"children": [1]}, {"children": [0]})", "cycle"},
            {R"({"children": [0]})", "cycle"},
            {R"({"children": [1]}, {"children": [2]}, {"children": [1]})", "cycle"},
            {R"({"children": [5]})", "there is no nodes[5]"},
            {R"({"mesh": 7})", "there is no meshes[7]"},
            {R"({"mesh": "0"})", "model.gltf:1: nodes[0].mesh: expected a number"},
            {R"({"translation": null})", "nodes[0].translation: expected a list"},
            {R"({"scale": [1, 2]})", "'scale' has 2 numbers"},
            {R"({"mesh": 0,})", "invalid JSON"},
        }));
        file.nodes = nodes;
        refused(cause);
    }
    SECTION("extensions") {
        file.more = R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])";
        refused("KHR_draco_mesh_compression");
    }
    SECTION("truncated files") {
        const std::string glb = file.glb_bytes();
        for (std::size_t size = 0; size < glb.size(); size += 7)
            CHECK_THROWS_WITH(load_model(file.scratch.write("cut.glb", glb.substr(0, size))),
                              Catch::Contains("cut.glb"));
        const std::filesystem::path path = file.as_gltf();
        file.scratch.write("the data+.bin", "short");
        CHECK_THROWS_WITH(load_model(path), Catch::Contains("the data+.bin"));
    }
}

TEST_CASE("a model's other images can be asked for by name") {
    const TestGltf file;
    const auto middle_of = [&](const std::string& image) {
        const Frame frame = load_model_frame(file.as_gltf(), {.size = {{16, 16}},
                                                              .image = image,
                                                              .eye = Vector3f(0.3F, 0.3F, 2),
                                                              .target = Vector3f(0.3F, 0.3F, 0),
                                                              .vertical_fov = pi / 2,
                                                              .previous_eye = Vector3f(0.7F, 0.3F, 2),
                                                              .sun = Vector3f(0, 0, -1)});
        render(frame.passes);
        return frame.image().read({frame.image().width() * 15 / 32, frame.image().height() * 17 / 32});
    };
    // The far plane is put 5% behind the model.
    CHECK(middle_of("depth").x() == Approx(1 / 1.05));
    CHECK(decode_depth_normal(middle_of("depth-normals")).depth01 == Approx(1 / 1.05).margin(1e-5));
    CHECK(middle_of("motion").x() == Approx(0.1).margin(1e-4));
    CHECK(middle_of("shadow-map").x() == Approx(0.5));
    CHECK_THROWS_WITH(middle_of("shadowmap"), Catch::Contains("'shadow-map'"));
}

TEST_CASE("the demo scene has shadows and fog") {
    const auto picture = [](ShadowFilter shadows, FogMode fog) {
        const Frame frame = load_model_frame(GLASSBOX_SOURCE_DIR "/examples/demo/temple.gltf",
                                             {.size = {{96, 54}}, .shadows = shadows, .fog = fog});
        render(frame.passes);
        return frame.image();
    };
    const Image both = picture(ShadowFilter::soft, FogMode::exponential_squared);
    CHECK(share_that_differs(both, picture(ShadowFilter::none, FogMode::exponential_squared), 0.02F) > 0.05F);
    CHECK(share_that_differs(both, picture(ShadowFilter::soft, FogMode::none), 0.02F) > 0.3F);
}

TEST_CASE("each public model is drawn, alike on the forward and deferred paths") {
    const std::filesystem::path assets = GLASSBOX_SOURCE_DIR "/../shared/assets";
    if (!exists(assets)) {
        WARN("skipped: there is no " << assets);
        return;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(assets)) {
        if (!is_model_file(entry.path())) continue;
        CAPTURE(entry.path());
        ModelSetup setup =
            set_up_model(load_model(entry.path()), {.size = {{96, 72}}, .samples = 1, .background = Vector4f::Zero()});
        for (Light& light : setup.scene.lights) light.shadows.resolution = 256;
        draw(setup.scene, setup.camera, setup.settings);
        const Image forward = setup.camera.target.clone();
        CHECK(share_that_differs(forward, Image(forward.info()), 0.5F) > 0.02F);
        setup.settings.path = RenderPath::deferred;
        draw(setup.scene, setup.camera, setup.settings);
        CHECK(share_that_differs(forward, setup.camera.target, 0.02F) < 0.003F);
    }
}

}  // namespace glassbox::test
