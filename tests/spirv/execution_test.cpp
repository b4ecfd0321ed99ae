#include "pipeline/spirv/module.hpp"
#include "tests/spirv/random_program.hpp"

namespace glassbox::test {

TEST_CASE("random programs give what a plain interpreter gives, also once spirv-opt has put them in SSA form") {
    const int seed = GENERATE(range(0, 120));
    const RandomProgram program = random_program(seed);
    CAPTURE(seed, program.glsl);
    const std::string source =
        "#version 450\nflat in uvec4 n; out uvec4 r;\n" + program.glsl + "void main() { r = program(n); }";
    spirv::ModulePointer module = spirv::compile_source(source, "random.frag", Stage::fragment);
    if (seed % 3 == 0)
        module = spirv::compile_source(bytes_of(legalized(module->declared.source)), "random.spv", Stage::fragment);

    Dice dice(seed);
    std::vector<Record> inputs(1 + dice.below(128)), expected;
    for (Record& input : inputs) {
        const std::array words{dice.word(), dice.word(), dice.word(), dice.word()};
        input["n"].assign(words.begin(), words.end());
        const auto result = program.result(words);
        expected.push_back(result ? Record{{"r", {result->begin(), result->end()}}} : Record{{"discard", {1}}});
    }
    CHECK(run(*spirv::bind(module), inputs) == expected);
}

TEST_CASE("arithmetic is done as written, with glassbox's maths") {
    const auto shader = fragment_shader(R"(uniform float u; void main() {
        r = vec4(a.x / 255.0, a.x * a.y + a.z, pow(a.y, 5.0) + sin(a.z), exp(u) * a.x); })",
                                        {{{"u", {0.3}}}});
    Dice dice(1);
    std::vector<Record> inputs(100), expected;
    for (Record& input : inputs) {
        const float x = dice.between(0, 255), y = dice.between(0, 2), z = dice.between(-200, 200);
        input["a"] = {x, y, z, 0};
        expected.push_back({{"r", {x / 255, x * y + z, math::pow(y, 5.0F) + math::sin(z), math::exp(0.3F) * x}}});
    }
    CHECK(run(*shader, inputs) == expected);
}

TEST_CASE("what the specifications leave undefined has one answer at every width") {
    const double nan = not_a_number, most = 0x1p31;
    CHECK(result_of("void main() { r = vec4(ivec4(a)); }", {{"a", {nan, 1e30, -1e30, -1.9}}}) ==
          Numbers{0, most, -most, -1});
    CHECK(result_of("void main() { r = vec4(uvec4(a)); }", {{"a", {nan, 1e30, -5, 3e9}}}) ==
          Numbers{0, 2 * most, 0, 3e9});
    CHECK(result_of("void main() { r = vec4(n.x / n.y, n.z / n.w, n.x % n.y, n.x << (n.x + 26)); }",
                    {{"n", {7, 0, -most, -1}}}) == Numbers{-1, -most, 7, 14});
    CHECK(result_of("void main() { r = vec4(floatBitsToUint(sqrt(a.x)) == 0x7fc00000u); }",
                    {{"a", {-1, 0, 0, 0}}})[0] == 1);
    CHECK(result_of("void main() { float unset; r = vec4(unset); }") == Numbers{0, 0, 0, 0});
    CHECK(result_of("void main() { r = vec4(max(0.0, a.x), max(a.x, 0.0), clamp(a.x, 0.0, 1.0), min(1.0, a.x)); }",
                    {{"a", {nan, 0, 0, 0}}}) == Numbers{0, 0, 0, 1});
}

TEST_CASE("an index out of range reads and writes the last element") {
    const double index = GENERATE(-1, 100, 2147483647);
    const std::string code = R"(uniform float u[3]; void main() {
        float few[3] = float[](1, 2, 3), before = 4, many[90], after = 5;
        few[n.x] = 6; many[n.x] = 7;
        r = vec4(few[0] + few[2], many[89] + before + after, u[n.x], a[n.x]); })";
    CHECK(result_of(code, {{"n", {index, 0, 0, 0}}, {"a", {1, 2, 3, 4}}}, {{{"u", {7, 8, 9}}}}) ==
          Numbers{7, 16, 9, 4});
}

TEST_CASE("a loop's variables change together, however they depend on each other") {
    const std::string code = R"(void main() {
        float x = 1, y = 2, z = 3, sum = 0;
        for (int i = 0; i < n.x; ++i) {
            float old = x; x = y; y = old;
            float next = z + 1;
            for (int j = 0; j < n.y; ++j) sum += z;
            z = next;
        }
        r = vec4(x, y, z, sum); })";
    CHECK(result_of(code, {{"n", {3, 2, 0, 0}}}) == Numbers{2, 1, 6, 2 * (3 + 4 + 5)});
}

TEST_CASE("structs, matrices and arrays keep their parts apart") {
    const std::string code = R"(struct Inner { mat2 m; int k[2]; }; struct Outer { float f; Inner inner[3]; };
        void change(inout Outer o, int i) { o.inner[i].m[1][i] = 9; o.inner[i].k[1] += 5; }
        void main() {
            Inner start = Inner(mat2(1, 2, 3, 4), int[](10, 20));
            Outer o = Outer(7, Inner[](start, start, start)), copy = o;
            change(o, n.x);
            r = vec4(o.inner[1].m * vec2(1, 10), o.inner[n.x].k[n.x] + o.inner[2].k[1], o == copy); })";
    CHECK(result_of(code, {{"n", {1, 0, 0, 0}}}) == Numbers{31, 92, 45, 0});
}

TEST_CASE("a quad's result does not depend on the rest of its batch") {
    const Texture texture{coordinate_image({.width = 64, .height = 64, .levels = 7}),
                          {.mipmap_filter = MipmapFilter::linear}};
    const auto shader = fragment_shader(R"(uniform sampler2D t; void main() {
        vec2 uv = a.xy;
        if (n.x == 0) uv = sin(a.zw) + texture(t, a.xy).xy / 64.0; else if (n.x == 1) discard;
        for (int i = 0; i < n.y; ++i) { uv = cos(uv) * 0.5; if (i == n.x) r += texture(t, uv); }
        if (n.z == 0) r += texture(t, uv) + dFdxFine(uv.x); })",
                                        {{}, {{"t", texture}}});
    REQUIRE(shader->info().needs_quads);
    Dice dice(GENERATE(range(0, 10)));
    std::vector<Record> pixels(128);
    for (Record& pixel : pixels) {
        for (int i = 0; i < 4; ++i) pixel["a"].push_back(dice.between(0, 0.3F));
        for (int i = 0; i < 4; ++i) pixel["n"].push_back(dice.below(4));
    }
    std::vector<Record> alone;
    for (auto quad = pixels.begin(); quad != pixels.end(); quad += 4)
        for (const Record& result : run(*shader, {quad, quad + 4})) alone.push_back(result);
    CHECK(run(*shader, pixels) == alone);
}

TEST_CASE("a discarded pixel still serves its neighbours' derivatives") {
    const auto shader = fragment_shader(R"(void main() {
        if (a.x == 1.0) discard;
        float f = a.x * a.x;
        if (a.y > 0.0) f += 10.0 * a.x;
        r = vec4(dFdx(f), dFdy(f), dFdxFine(f), fwidthFine(f)); })");
    const auto results =
        run(*shader, {{{"a", {1, 1, 0, 0}}}, {{"a", {2, 1, 0, 0}}}, {{"a", {3, 1, 0, 0}}}, {{"a", {5, 1, 0, 0}}}});
    CHECK(results[0].contains("discard"));
    CHECK(results[3].at("r") == Numbers{24 - 11, 39 - 11, 75 - 39, (75 - 39) + (75 - 24)});
}

TEST_CASE("a demoted pixel is discarded, but runs on as a helper") {
    const auto shader = shader_from(R"(#version 450
        #extension GL_EXT_demote_to_helper_invocation : require
        in float a; out float r;
        void main() { if (a == 0.0) demote; r = dFdx(helperInvocationEXT() ? 5.0 : 7.0); })",
                                    Stage::fragment);
    std::vector<Record> quad(4, {{"a", {1}}, {"gl_HelperInvocation", {0}}});
    quad[0]["a"] = {0};
    CHECK(run(*shader, quad) == std::vector<Record>{{{"discard", {1}}}, {{"r", {2}}}, {{"r", {2}}}, {{"r", {2}}}});
}

TEST_CASE("a pixel outside the triangle enters a loop only if a neighbour's derivative needs it") {
    const std::string loop = "void main() { float count = 0; for (float t = 0; t < 1; t += a.x) ++count; ";
    const auto pixel = [](double step, double helper) {
        return Record{{"a", {step, 0, 0, 0}}, {"gl_HelperInvocation", {helper}}};
    };
    CHECK(run(*fragment_shader(loop + "r.x = count; }"), {pixel(0.25, 0), pixel(-1, 1)})[0].at("r")[0] == 4);

    std::vector quads{pixel(0.25, 0), pixel(0.125, 1), pixel(1, 1), pixel(1, 1)};
    quads.resize(8, pixel(-1, 1));
    CHECK(run(*fragment_shader(loop + "r.x = dFdx(count); }"), quads)[0].at("r")[0] == 8 - 4);

    const auto uniform_loop =
        fragment_shader("uniform int k; void main() { for (int i = 0; i < k; ++i) r += a; }", {{{"k", {1}}}});
    CHECK(uniform_loop->info().inputs.find(Builtin::helper) == nullptr);
}

TEST_CASE("interpolateAtSample goes to the standard positions") {
    const auto offset_of = [](double samples, double sample) {
        std::vector<Record> quad;
        for (const double y : {0, 1})
            for (const double x : {0, 1})
                quad.push_back({{"a", {x, y, 0, 0}},
                                {"n", {sample, 0, 0, 0}},
                                {"gl_FragCoord", {x, y, 0, 1}},
                                {"gl_NumSamples", {samples}}});
        return run(*fragment_shader("void main() { r = interpolateAtSample(a, n.x); }"), quad)[0].at("r");
    };
    CHECK(offset_of(1, 0) == Numbers{0, 0, 0, 0});
    CHECK(offset_of(4, 1) == Numbers{0.375, -0.125, 0, 0});
    CHECK(offset_of(8, 5) == Numbers{-0.4375, -0.0625, 0, 0});
    CHECK(offset_of(2, 7) == Numbers{0, 0, 0, 0});
}

TEST_CASE("1D and rectangle textures are 2D images") {
    const Texture row{coordinate_image({.width = 8, .height = 1})}, square{coordinate_image({.width = 8, .height = 8})};
    CHECK(result_of(R"(uniform sampler1D row; uniform sampler2DRect square;
        void main() { r = vec4(texture(row, 0.5).x, textureSize(row, 0), texture(square, vec2(2.5, 6)).xy); })",
                    {}, {{}, {{"row", row}, {"square", square}}}) == Numbers{3.5, 8, 2, 5.5});
}

TEST_CASE("a shader asks for nothing that would slow the pipeline needlessly") {
    const auto info = [](std::string_view code, const Sampler& sampler = {}) {
        return fragment_shader(code, {{}, {{"t", {coordinate_image({.width = 4, .height = 4, .levels = 3}), sampler}}}})
            ->info();
    };
    const ShaderInfo plain = info("void main() { float unused = dFdx(a.x); if (false) discard; r = vec4(n); }");
    CHECK(plain.inputs.slots == 4);
    CHECK(plain.outputs.slots == 4);
    CHECK_FALSE(plain.needs_quads);
    const std::string_view sampling = "uniform sampler2D t; void main() { r = texture(t, a.xy); }";
    CHECK_FALSE(info(sampling).needs_quads);
    CHECK(info(sampling, {.mipmap_filter = MipmapFilter::nearest}).needs_quads);
}

TEST_CASE("a geometry shader's strips are the same whether or not their shape is known beforehand") {
    const auto markers_and_values = [](const std::string& count) {
        const auto shader =
            shader_from(R"(#version 330
            layout(points) in; layout(line_strip, max_vertices = 4) out; uniform int five; out float f;
            void main() { for (int i = 0; i < )" +
                            count + "; ++i) { f = i * five; EmitVertex(); if (i == 1) EndPrimitive(); } }",
                        Stage::geometry, {{{"five", {5}}}});
        std::vector<float> out(geometry_output_slots(shader->info()));
        shader->run(Batch<float>{{}, {out.data()}, 1});
        for (std::size_t i = 0; i < out.size(); i += 2) out[i] = to_float(as_int(out[i]));
        return out;
    };
    const std::vector<float> expected{starts_strip, 0, continues_strip, 5, starts_strip, 10, continues_strip, 15};
    CHECK(markers_and_values("5") == expected);
    CHECK(markers_and_values("five") == expected);
}

TEST_CASE("each lane can choose its own texture") {
    Bindings bindings;
    for (int i = 0; i < 6; ++i)
        bindings.textures[join_text("t[", i, "]")] = {coordinate_image({.width = i + 1, .height = 1})};
    const auto shader = fragment_shader(
        "uniform sampler2D t[6]; void main() { r.x = texelFetch(t[n.x], textureSize(t[n.x], 0) - 1, 0).x; }", bindings);
    std::vector<Record> inputs, expected;
    for (const double i : {5, 0, 3, 3, 1}) {
        inputs.push_back({{"n", {i, 0, 0, 0}}});
        expected.push_back({{"r", {i, 0, 0, 0}}});
    }
    CHECK(run(*shader, inputs) == expected);
}

TEST_CASE("instructions that GLSL cannot spell follow the SPIR-V specification") {
    const double nan = not_a_number;
    const auto [code, x, y, expected] = GENERATE_COPY(table<std::string, double, double, double>({
        {"%z = OpFRem %float %x %y", -7, 3, -1},
        {"%z = OpQuantizeToF16 %float %x", 1.0004, 0, 1},
        {"%z = OpQuantizeToF16 %float %x", 1e-6, 0, 0},
        {"%z = OpExtInst %float %glsl NMin %x %y", 2, nan, 2},
        {"%z = OpExtInst %float %glsl NMax %x %y", nan, 2, 2},
        {"%z = OpExtInst %float %glsl NClamp %x %y %one", 3, nan, 1},
        {"%s = OpExtInst %pair %glsl ModfStruct %x \n %z = OpCompositeExtract %float %s 1", -2.5, 0, -2},
        {"%v = OpVectorInsertDynamic %vec4 %a %y %two \n %z = OpVectorExtractDynamic %float %v %two", 1, 8, 8},
        {"%v = OpCompositeInsert %vec4 %y %a 0 \n %w = OpCopyObject %vec4 %v \n %z = OpCompositeExtract %float %w 0", 1,
         8, 8},
        {"OpCopyMemory %r %in \n %v = OpLoad %vec4 %r \n %z = OpCompositeExtract %float %v 1", 1, 8, 8},
        {"%b = OpFOrdNotEqual %bool %x %y", nan, 1, 0},
        {"%b = OpFUnordEqual %bool %x %y", nan, 1, 1},
        {"%b = OpFUnordEqual %bool %x %y", 2, 1, 0},
        {"%b = OpFUnordLessThan %bool %x %y", nan, 1, 1},
        {"%b = OpFUnordLessThan %bool %x %y", 1, 1, 0},
        {"%b = OpFUnordGreaterThan %bool %x %y", 2, 1, 1},
        {"%b = OpFUnordLessThanEqual %bool %x %y", 2, 1, 0},
        {"%b = OpFUnordGreaterThanEqual %bool %x %y", 1, 2, 0},
    }));
    CAPTURE(code);
    const std::string module = assembled(R"(OpCapability Shader
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "only" %in %r
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %in Location 0
        OpDecorate %r Location 0
        %void = OpTypeVoid  %function = OpTypeFunction %void  %bool = OpTypeBool  %int = OpTypeInt 32 1
        %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4  %pair = OpTypeStruct %float %float
        %input = OpTypePointer Input %vec4  %output = OpTypePointer Output %vec4
        %zero = OpConstantNull %float  %one = OpConstant %float 1  %two = OpConstant %int 2  %any = OpUndef %float
        %in = OpVariable %input Input  %r = OpVariable %output Output
        %main = OpFunction %void None %function  %start = OpLabel
        %a = OpLoad %vec4 %in  %x = OpCompositeExtract %float %a 0  %y = OpCompositeExtract %float %a 1
        )" + code + (code.starts_with("%b") ? "\n %z = OpSelect %float %b %one %zero" : "") +
                                         R"(
        %result = OpCompositeConstruct %vec4 %z %any %any %any
        OpStore %r %result
        OpReturn
        OpFunctionEnd)");
    CHECK(run(*shader_from(module, Stage::fragment), {{{"location 0", {x, y, 0, 0}}}})[0].at("location 0")[0] ==
          expected);
}

}  // namespace glassbox::test
