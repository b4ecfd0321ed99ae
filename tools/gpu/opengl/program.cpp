#include "tools/gpu/opengl/program.hpp"

#include "raster/error.hpp"
#include "tools/gpu/opengl/resources.hpp"

namespace glassbox::gpu {
namespace {

constexpr std::string_view gl_alpha_reference = "glassbox_alpha_reference";

struct GlNumberShape {
    NumberType type;
    GLint columns, rows;
};

std::optional<GlNumberShape> gl_number_shape(GLenum type) {
    constexpr GLenum vectors[4][4] = {
        {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
        {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
        {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}};
    constexpr GLenum matrices[3][3] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                       {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                       {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}};
    for (int i = 0; i < 16; ++i)
        if (vectors[i / 4][i % 4] == type) return {{static_cast<NumberType>(i / 4), 1, i % 4 + 1}};
    for (int i = 0; i < 9; ++i)
        if (matrices[i / 3][i % 3] == type) return {{NumberType::real, i / 3 + 2, i % 3 + 2}};
    return {};
}

GLenum gl_sampler_target(GLenum type, const std::string& name) {
    switch (type) {
        case GL_SAMPLER_2D:
        case GL_SAMPLER_2D_SHADOW: return GL_TEXTURE_2D;
        case GL_SAMPLER_2D_ARRAY:
        case GL_SAMPLER_2D_ARRAY_SHADOW: return GL_TEXTURE_2D_ARRAY;
        case GL_SAMPLER_CUBE:
        case GL_SAMPLER_CUBE_SHADOW: return GL_TEXTURE_CUBE_MAP;
        case GL_SAMPLER_CUBE_MAP_ARRAY:
        case GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW: return GL_TEXTURE_CUBE_MAP_ARRAY;
        case GL_SAMPLER_2D_MULTISAMPLE: return GL_TEXTURE_2D_MULTISAMPLE;
        case GL_SAMPLER_2D_MULTISAMPLE_ARRAY: return GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
        default: fail("the OpenGL replay cannot set the uniform '", name, "', whose type is 0x", std::hex, type);
    }
}

std::uint32_t gl_uniform_word(NumberType type, double value) {
    if (type == NumberType::real) return as_word(static_cast<float>(value));
    if (type == NumberType::boolean) return value != 0 ? 1 : 0;
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::clamp(value, -0x1p31, 0x1p32 - 1)));
}

/// The inputs, outputs, uniforms or blocks of a linked program.
struct GlInterface {
    GLuint program;
    GLenum kind;

    GLuint count() const {
        GLint active = 0;
        glGetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &active);
        return static_cast<GLuint>(active);
    }
    GLint get(GLuint index, GLenum property) const {
        GLint value = 0;
        glGetProgramResourceiv(program, kind, index, 1, &property, 1, nullptr, &value);
        return value;
    }
    std::string name(GLuint index) const {
        std::string text(get(index, GL_NAME_LENGTH) - 1, '\0');
        glGetProgramResourceName(program, kind, index, static_cast<GLsizei>(text.size() + 1), nullptr, text.data());
        return text;
    }
};

std::string gl_log(GLuint object, void (*get_log)(GLuint, GLsizei, GLsizei*, GLchar*)) {
    std::string log(4096, '\0');
    GLsizei length = 0;
    get_log(object, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(length);
    return log.substr(0, log.find_last_not_of('\n') + 1);
}

GlObject link_gl_program(const Program& program, const spirv::OpenGlProgram& text) {
    GlObject linked(glCreateProgram(), [](GLsizei, const GLuint* name) { glDeleteProgram(*name); });
    GLint success = GL_FALSE;
    const auto attach = [&](GLenum stage, const ShaderPointer& shader, const std::string& source) {
        if (!shader) return;
        const GlObject compiled(glCreateShader(stage), [](GLsizei, const GLuint* name) { glDeleteShader(*name); });
        const char* start = source.c_str();
        glShaderSource(compiled, 1, &start, nullptr);
        glCompileShader(compiled);
        glGetShaderiv(compiled, GL_COMPILE_STATUS, &success);
        if (success == GL_FALSE)
            fail(shader->info().name, ": the OpenGL driver cannot compile it: ", gl_log(compiled, glGetShaderInfoLog));
        glAttachShader(linked, compiled);
    };
    attach(GL_VERTEX_SHADER, program.vertex(), text.vertex);
    attach(GL_GEOMETRY_SHADER, program.geometry(), text.geometry);
    attach(GL_FRAGMENT_SHADER, program.fragment(), text.fragment);
    for (const auto& [name, location] : text.attribute_locations) glBindAttribLocation(linked, location, name.c_str());
    for (const auto& [name, location] : text.output_locations) glBindFragDataLocation(linked, location, name.c_str());

    glLinkProgram(linked);
    glGetProgramiv(linked, GL_LINK_STATUS, &success);
    if (success == GL_FALSE) {
        fail("the OpenGL driver cannot link ", program.vertex()->info().name, " with ", program.fragment()->info().name,
             ": ", gl_log(linked, glGetProgramInfoLog));
    }
    return linked;
}

/// Defines a macro on the line after #version.
void define_in_glsl(std::string& source, std::string_view macro) {
    const std::size_t line_end = source.find('\n', source.find("version", source.find('#')));
    source.insert(line_end + 1, join_text("#define ", macro, "\n"));
}

void run_after_main(std::string& source, std::string_view declarations, std::string_view statement) {
    define_in_glsl(source, "main glassbox_main");
    source += join_text("\n#undef main\n", declarations, "\nvoid main() { glassbox_main(); ", statement, " }\n");
}

/// GLSL for the alpha of the first colour output, whose name the driver knows once it has linked the program.
std::string first_output_alpha(GLuint linked) {
    const GlInterface outputs = {linked, GL_PROGRAM_OUTPUT};
    for (GLuint i = 0; i < outputs.count(); ++i) {
        const bool first = outputs.get(i, GL_LOCATION) == 0 && outputs.get(i, GL_LOCATION_INDEX) == 0;
        if (first && outputs.get(i, GL_TYPE) == GL_FLOAT_VEC4) return outputs.name(i) + ".a";
    }
    return "1.0";
}

/// HLSL, and GLSL for glassbox, may give the second source of a blend at location 1. OpenGL wants it at index 1.
void move_second_color(const Program& program, spirv::OpenGlProgram& text) {
    std::string& source = text.fragment;
    for (const std::string_view spelling : {"location = 1", "location=1"}) {
        for (std::size_t at = 0; (at = source.find(spelling, at)) != std::string::npos; ++at) {
            const std::size_t rest = source.find_first_not_of(" )", at + spelling.size());
            if (rest != std::string::npos && source.compare(rest, 4, "out ") == 0)
                source.replace(at, spelling.size(), "location = 0, index = 1");
        }
    }
    const GlObject linked = link_gl_program(program, text);
    const GlInterface outputs = {linked, GL_PROGRAM_OUTPUT};
    for (GLuint i = 0; i < outputs.count(); ++i)
        if (outputs.get(i, GL_LOCATION_INDEX) == 1) return;
    fail(program.fragment()->info().name, ": for a src1 blend factor, OpenGL needs layout(location = 0, index = 1)");
}

GlObject make_gl_program(const Program& program, const GlPatches& patches) {
    spirv::OpenGlProgram text = spirv::for_opengl(program);
    constexpr std::string_view flip = "gl_Position.y = -gl_Position.y;";
    if (patches.flip_y && program.geometry()) {
        define_in_glsl(text.geometry,
                       join_text("EmitVertex() do { ", flip, " EmitVertex(); ", flip, " } while (false)"));
    } else if (patches.flip_y) {
        run_after_main(text.vertex, "", flip);
    }
    if (patches.dual_source) move_second_color(program, text);
    if (patches.alpha_compare != Compare::always) {
        constexpr std::string_view operators[] = {"", "<", "==", "<=", ">", "!=", ">="};
        const std::string passes =
            patches.alpha_compare == Compare::never
                ? "false"
                : join_text(first_output_alpha(link_gl_program(program, text)),
                            operators[static_cast<int>(patches.alpha_compare)], gl_alpha_reference);
        run_after_main(text.fragment, join_text("uniform highp float ", gl_alpha_reference, ";"),
                       join_text("if (!(", passes, ")) discard;"));
    }
    return link_gl_program(program, text);
}

}  // namespace

GlPatches::GlPatches(const Pass& pass, const State& state)
    : flip_y((pass.convention == Convention::direct3d) != (state.viewport && state.viewport->height < 0)),
      alpha_compare(state.alpha_test.compare) {
    const auto [color, alpha] = state.target(0).blend;
    dual_source = !pass.color.empty() && std::max({color.src_factor, color.dst_factor, alpha.src_factor,
                                                   alpha.dst_factor}) >= BlendFactor::src1;
}

GlProgram::GlProgram(const Program& program, const GlPatches& patches) : program_(make_gl_program(program, patches)) {
    reflect();
}

void GlProgram::reflect() {
    const GlInterface blocks = {program_, GL_UNIFORM_BLOCK}, uniforms = {program_, GL_UNIFORM};
    for (GLuint i = 0; i < blocks.count(); ++i) {
        glUniformBlockBinding(program_, i, i);
        blocks_.push_back({blocks.get(i, GL_BUFFER_DATA_SIZE)});
    }
    for (GLuint i = 0; i < uniforms.count(); ++i) {
        std::string name = uniforms.name(i);
        if (name.ends_with("[0]")) name.resize(name.size() - 3);
        const GLint elements = uniforms.get(i, GL_ARRAY_SIZE), location = uniforms.get(i, GL_LOCATION);
        const auto type = static_cast<GLenum>(uniforms.get(i, GL_TYPE));
        const std::optional<GlNumberShape> shape = gl_number_shape(type);
        if (!shape) {
            std::vector<GLint> units;
            for (int element = 0; element < elements; ++element) {
                units.push_back(static_cast<GLint>(samplers_.size()));
                samplers_.push_back(
                    {element == 0 ? name : join_text(name, "[", element, "]"), gl_sampler_target(type, name)});
            }
            glProgramUniform1iv(program_, location, elements, units.data());
            continue;
        }
        Uniform uniform = {name,
                           shape->type,
                           shape->columns,
                           shape->rows,
                           elements,
                           location,
                           uniforms.get(i, GL_OFFSET),
                           uniforms.get(i, GL_ARRAY_STRIDE),
                           uniforms.get(i, GL_MATRIX_STRIDE),
                           4};
        if (uniforms.get(i, GL_IS_ROW_MAJOR) != 0) std::swap(uniform.column_stride, uniform.row_stride);
        const GLint block = uniforms.get(i, GL_BLOCK_INDEX);
        (block < 0 ? loose_ : blocks_.at(block).members).push_back(std::move(uniform));
    }
}

void GlProgram::record_loose(GlCommands& commands, const Uniform& uniform, std::span<const double> values) const {
    if (!commands.changes(&uniform, 0, values)) return;
    std::vector<std::uint32_t> words(static_cast<std::size_t>(uniform.columns) * uniform.rows * uniform.elements);
    for (std::size_t i = 0; i < min(words.size(), values.size()); ++i)
        words[i] = gl_uniform_word(uniform.type, values[i]);

    commands.add([&uniform, words = std::move(words)] {
        const auto* floats = reinterpret_cast<const GLfloat*>(words.data());
        const int size = uniform.rows - 1;
        if (uniform.columns > 1) {
            const std::array set = {glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                                    glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                                    glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
            set[(uniform.columns - 2) * 3 + uniform.rows - 2](uniform.location, uniform.elements, GL_FALSE, floats);
        } else if (uniform.type == NumberType::real) {
            std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[size](uniform.location, uniform.elements,
                                                                                     floats);
        } else if (uniform.type == NumberType::signed_int) {
            std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[size](
                uniform.location, uniform.elements, reinterpret_cast<const GLint*>(words.data()));
        } else {
            std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}[size](
                uniform.location, uniform.elements, words.data());
        }
    });
}

void GlProgram::record_use(GlCommands& commands, const Bindings& values, float alpha_reference,
                           std::vector<GlObject>& buffers) const {
    const auto numbers_of = [&](const Uniform& uniform) {
        const auto found = values.uniforms.find(uniform.name);
        return found != values.uniforms.end() ? std::span(found->second) : std::span<const double>();
    };
    commands.set(glUseProgram, program_);
    const double reference[] = {alpha_reference};
    for (const Uniform& uniform : loose_)
        record_loose(commands, uniform, uniform.name == gl_alpha_reference ? reference : numbers_of(uniform));

    for (GLuint binding = 0; binding < blocks_.size(); ++binding) {
        std::vector<std::uint32_t> words((blocks_[binding].size + 3) / 4);
        for (const Uniform& member : blocks_[binding].members) {
            const std::span<const double> numbers = numbers_of(member);
            const int per_element = member.columns * member.rows;
            for (int i = 0; i < min(per_element * member.elements, static_cast<int>(numbers.size())); ++i) {
                const int byte = member.offset + i / per_element * member.element_stride +
                                 i / member.rows % member.columns * member.column_stride +
                                 i % member.rows * member.row_stride;
                words.at(byte / 4) = gl_uniform_word(member.type, numbers[i]);
            }
        }
        if (commands.changes(&glBindBufferBase, binding, std::vector<double>(words.begin(), words.end())))
            commands.call(glBindBufferBase, GL_UNIFORM_BUFFER, binding, buffers.emplace_back(make_gl_buffer(words)));
    }
}

}  // namespace glassbox::gpu
