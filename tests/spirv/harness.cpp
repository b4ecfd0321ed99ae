#include "tests/spirv/harness.hpp"

#include <spirv-tools/libspirv.hpp>

#include "pipeline/spirv/uniforms.hpp"

namespace glassbox::test {
namespace {

/// The output words, slot after slot.
template <class Real>
std::vector<std::uint32_t> run_at_width(const Shader& shader, const std::vector<Record>& invocations,
                                        ShaderWatcher* watcher) {
    const ShaderInfo& info = shader.info();
    const int count = static_cast<int>(invocations.size()), packets = (count + width_of<Real> - 1) / width_of<Real>;
    const Real garbage = as_float(0x7fabcdefU);
    std::vector<Real> in(info.inputs.slots * packets + 1, garbage), out(info.outputs.slots * packets + 1, garbage);
    const auto word = [&](std::vector<Real>& table, int slot, int invocation) -> std::uint32_t& {
        return reinterpret_cast<std::uint32_t*>(table.data())[slot * packets * width_of<Real> + invocation];
    };
    for (int invocation = 0; invocation < count; ++invocation)
        for (const Variable& input : info.inputs.variables)
            for (int i = 0; i < input.components; ++i)
                word(in, input.slot + i, invocation) =
                    input.builtin == Builtin::helper && !invocations[invocation].contains(input.name)
                        ? 0
                        : spirv::word_for(invocations[invocation].at(input.name).at(i), input.type).value();

    shader.run(Batch<Real>{{in.data(), packets}, {out.data(), packets}, count, watcher});

    const int discard = info.outputs.slot_of(Builtin::discard);
    std::vector<std::uint32_t> words(info.outputs.slots * count);
    for (const Variable& output : info.outputs.variables) {
        for (int slot = output.slot; slot < output.slot + output.components; ++slot) {
            for (int invocation = 0; invocation < count; ++invocation) {
                if (discard >= 0 && slot != discard && word(out, discard, invocation) != 0) continue;
                const std::uint32_t bits = word(out, slot, invocation);
                words[slot * count + invocation] =
                    output.type == NumberType::real ? as_word(canonical(as_float(bits))) : bits;
            }
        }
    }
    return words;
}

}  // namespace

std::vector<Record> run(const Shader& shader, const std::vector<Record>& invocations, ShaderWatcher* watcher) {
    const std::vector<std::uint32_t> words = run_at_width<float>(shader, invocations, watcher);
    REQUIRE(words == run_at_width<Lanes>(shader, invocations, nullptr));
    std::vector<Record> results(invocations.size());
    for (std::size_t invocation = 0; invocation < results.size(); ++invocation) {
        Record& result = results[invocation];
        for (const Variable& output : shader.info().outputs.variables)
            for (int slot = output.slot; slot < output.slot + output.components; ++slot)
                result[output.name].push_back(spirv::number_in(words[slot * results.size() + invocation], output.type));
        if (const auto discard = result.extract("discard"); discard && discard.mapped()[0] != 0)
            result = {{"discard", {1}}};
    }
    return results;
}

ShaderPointer shader_from(std::string_view source, Stage stage, const Bindings& bindings,
                          const std::filesystem::path& name) {
    return spirv::bind(spirv::compile_source(source, name, stage), bindings);
}

ShaderPointer fragment_shader(std::string_view code, const Bindings& bindings) {
    return shader_from(join_text("#version 450\nin vec4 a; flat in ivec4 n; out vec4 r;\n#line 1\n", code),
                       Stage::fragment, bindings, "test.frag");
}

Numbers result_of(std::string_view code, const Record& inputs, const Bindings& bindings) {
    return run(*fragment_shader(code, bindings), std::vector(4, inputs))[0].at("r");
}

std::string bytes_of(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

std::string assembled(const std::string& assembly) {
    std::vector<std::uint32_t> words;
    REQUIRE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_3).Assemble(assembly, &words));
    return bytes_of(words);
}

Image coordinate_image(ImageInfo info) {
    info.format = Format::rgba32float;
    Image image(info);
    for (int level = 0; level < info.levels; ++level)
        for (int layer = 0; layer < info.layers; ++layer)
            for (int y = 0; y < image.height(level); ++y)
                for (int x = 0; x < image.width(level); ++x)
                    image.write({x, y, layer, level}, Eigen::Vector4i(x, y, level, layer).cast<float>());
    return image;
}

}  // namespace glassbox::test
