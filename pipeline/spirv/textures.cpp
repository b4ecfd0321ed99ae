// The instructions that look beyond their own invocation: at textures, and at the other pixels of the quad.
#include <spirv-tools/libspirv.h>

#include "pipeline/spirv/translator.hpp"
#include "raster/coverage.hpp"

namespace glassbox::spirv {
namespace {

struct ImageShape {
    explicit ImageShape(const Type& image)
        : kind(image.declaration[1]), arrayed(image.declaration[3] != 0), multisampled(image.declaration[4] != 0) {}

    int dimensions() const { return kind == spv::Dim1D ? 1 : kind == spv::DimCube ? 3 : 2; }

    std::uint32_t kind;
    bool arrayed, multisampled;
};

/// What an opcode says about a read.
struct ReadForm {
    TextureRead::Kind kind = TextureRead::Kind::sample;
    bool implicit_lod = false, compares = false, projects = false;
};

std::optional<ReadForm> form_of(spv::Op opcode) {
    using enum TextureRead::Kind;
    switch (opcode) {
        case spv::OpImageSampleImplicitLod: return {{sample, true}};
        case spv::OpImageSampleExplicitLod: return {{sample, false}};
        case spv::OpImageSampleDrefImplicitLod: return {{sample, true, true}};
        case spv::OpImageSampleDrefExplicitLod: return {{sample, false, true}};
        case spv::OpImageSampleProjImplicitLod: return {{sample, true, false, true}};
        case spv::OpImageSampleProjExplicitLod: return {{sample, false, false, true}};
        case spv::OpImageSampleProjDrefImplicitLod: return {{sample, true, true, true}};
        case spv::OpImageSampleProjDrefExplicitLod: return {{sample, false, true, true}};
        case spv::OpImageGather: return {{gather}};
        case spv::OpImageDrefGather: return {{gather, false, true}};
        case spv::OpImageFetch: return {{fetch}};
        case spv::OpImageQueryLod: return {{query_lod, true}};
        default: return {};
    }
}

/// The optional operands of a read, by their spv::ImageOperandsShift. A gradient is two, run together.
std::map<int, std::vector<Id>> optional_operands(std::span<const Id> words) {
    std::map<int, std::vector<Id>> operands;
    std::size_t next = 1;
    for (int bit = 0; bit <= spv::ImageOperandsMinLodShift && !words.empty(); ++bit) {
        if ((words[0] >> bit & 1U) == 0) continue;
        for (int i = 0; i < (bit == spv::ImageOperandsGradShift ? 2 : 1) && next < words.size(); ++i)
            operands[bit].push_back(words[next++]);
    }
    return operands;
}

/// The constants that a value may turn out to be, or false if they are not all known.
bool collect_constants(Value value, std::set<std::uint32_t>& constants, std::set<std::uint32_t>& seen) {
    if (value.is_constant()) constants.insert(value.word);
    if (value.is_constant() || !seen.insert(value.word).second) return true;
    const Node& node = value.graph->nodes[value.word];
    return (node.op == Op::select || node.op == Op::pick) &&
           std::all_of(node.operands.begin() + 1, node.operands.end(),
                       [&](Value option) { return collect_constants(option, constants, seen); });
}

}  // namespace

std::optional<Values> Translator::texture_instruction(const Instruction& instruction) {
    const auto operand = [&](std::size_t i) { return (*this)(instruction[i]); };
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpSampledImage) return Values{operand(0).at(0), operand(1).at(0)};
    if (opcode == spv::OpImage) return Values{operand(0).at(0)};
    const bool is_query = opcode == spv::OpImageQuerySize || opcode == spv::OpImageQuerySizeLod ||
                          opcode == spv::OpImageQueryLevels || opcode == spv::OpImageQuerySamples;
    if (!is_query && !form_of(opcode)) return {};

    const Values handles = operand(0);
    const Type& given = binary_.type_of(instruction[0]);
    const Type& image = given.is(spv::OpTypeSampledImage) ? binary_.type(given.element) : given;
    return for_each_handle(handles.at(0), [&](int image_handle) {
        if (is_query) return query_texture(instruction, image, image_handle);
        if (handles.size() == 1) return read_texture(instruction, image, image_handle, -1);
        if (handles[1] == handles[0]) return read_texture(instruction, image, image_handle, image_handle);
        return for_each_handle(handles[1],
                               [&](int sampler) { return read_texture(instruction, image, image_handle, sampler); });
    });
}

/// A texture chosen while the shader runs is read as each texture that it may be, for the lanes that chose that.
Values Translator::for_each_handle(Value handle, const std::function<Values(int)>& read) {
    std::set<std::uint32_t> candidates, seen;
    if (!collect_constants(handle, candidates, seen)) refuse("a texture variable that changes in a loop");
    const int path = graph_.path;
    Values result;
    for (const std::uint32_t candidate : candidates) {
        if (!uniforms_.resources.contains(static_cast<int>(candidate))) continue;
        const Value chosen = apply(Op::int_equal, handle, integer(candidate));
        graph_.path = graph_.narrowed(chosen);
        const Values values = read(static_cast<int>(candidate));
        graph_.path = path;
        result = result.empty() ? values : componentwise(choose, Values{chosen}, values, result);
    }
    if (result.empty()) refuse("reading a texture variable that has no value");
    return result;
}

int Translator::texture_number(const Type& image, int image_handle, int sampler_handle, bool compares) {
    const ImageShape shape(image);
    const TextureUse use{image_handle,  sampler_handle,     shape.kind == spv::DimCube,
                         shape.arrayed, shape.multisampled, compares};
    std::vector<TextureUse>& uses = uniforms_.textures;
    const auto number = std::find(uses.begin(), uses.end(), use) - uses.begin();
    if (number == std::ssize(uses)) uses.push_back(use);
    return static_cast<int>(number);
}

Values Translator::query_texture(const Instruction& instruction, const Type& image, int image_handle) {
    const int texture = texture_number(image, image_handle, -1, false);
    const auto fact = [&](ImageFact which) { return graph_.share(Op::uniform, {}, uniforms_.word_of(texture, which)); };
    if (instruction.opcode == spv::OpImageQueryLevels) return {fact(ImageFact::levels)};
    if (instruction.opcode == spv::OpImageQuerySamples) return {fact(ImageFact::samples)};

    const ImageShape shape(image);
    const Value level = instruction.opcode == spv::OpImageQuerySizeLod ? (*this)(instruction[1]).at(0) : integer(0);
    const auto side = [&](ImageFact which) {
        return signed_max(fact(which) >> unsigned_min(level, integer(31)), integer(1));
    };
    Values size{side(ImageFact::width)};
    if (shape.dimensions() > 1) size.push_back(side(ImageFact::height));
    if (shape.arrayed) size.push_back(fact(ImageFact::layers));
    return size;
}

Values Translator::read_texture(const Instruction& instruction, const Type& image, int image_handle,
                                int sampler_handle) {
    using Kind = TextureRead::Kind;
    using At = TextureOperand;
    const ReadForm form = *form_of(instruction.opcode);
    const ImageShape shape(image);
    const int dimensions = shape.dimensions();
    const bool has_third = form.compares || form.kind == Kind::gather;
    const auto options = optional_operands(instruction.operands.subspan(has_third ? 3 : 2));
    const auto option = [&](int bit, int i = 0) {
        return options.contains(bit) ? (*this)(options.at(bit).at(i)) : Values{};
    };
    if (options.contains(spv::ImageOperandsMinLodShift)) refuse("a clamp on the level of one texture read");

    TextureRead read{form.kind};
    read.texture = texture_number(image, image_handle, sampler_handle, form.compares);
    read.dimensions = dimensions;
    if (form.kind == Kind::gather && !form.compares) {
        const Value channel = (*this)(instruction[2]).at(0);
        if (!channel.is_constant()) refuse("gathering a computed channel");
        read.gathered_channel = static_cast<int>(channel.word & 3U);
    }
    const auto texels = [&](int axis) {
        return apply(Op::from_signed, graph_.share(Op::uniform, {}, uniforms_.word_of(read.texture, ImageFact(axis))));
    };
    // A rectangle texture's coordinates count texels.
    const bool in_texels = shape.kind == spv::DimRect && form.kind != Kind::fetch;
    const auto normalised = [&](Value value, int axis) { return in_texels ? value / texels(axis) : value; };

    // The place.
    const Values coordinate = (*this)(instruction[1]);
    const auto projected = [&](Value value) { return form.projects ? value / coordinate.at(dimensions) : value; };
    Values operands(At::count);
    operands[At::mask] = graph_.mask();
    if (dimensions == 1 && form.kind != Kind::fetch) operands[At::at + 1] = 0.5F;
    for (int axis = 0; axis < dimensions; ++axis)
        operands[At::at + axis] = normalised(projected(coordinate.at(axis)), axis);
    if (shape.arrayed && form.kind != Kind::query_lod)
        operands[At::at + std::max(dimensions, 2)] = coordinate.at(dimensions);
    if (form.compares) operands[At::reference] = projected((*this)(instruction[2]).at(0));
    for (const Value sample : option(spv::ImageOperandsSampleShift)) operands[At::at + 3] = sample;

    // The level.
    for (const int bit : {spv::ImageOperandsBiasShift, spv::ImageOperandsLodShift})
        for (const Value lod : option(bit)) operands[At::lod] = lod;
    if (form.implicit_lod && module_.source.stage == Stage::fragment)
        read.gradients = TextureRead::Gradients::from_quad;
    for (int axis = 0; axis < dimensions && options.contains(spv::ImageOperandsGradShift); ++axis) {
        read.gradients = TextureRead::Gradients::given;
        operands[At::ddx + axis] = normalised(option(spv::ImageOperandsGradShift, 0).at(axis), axis);
        operands[At::ddy + axis] = normalised(option(spv::ImageOperandsGradShift, 1).at(axis), axis);
    }

    // A sampler takes constant offsets. Any other moves the coordinate.
    const auto read_at = [&](std::span<const Value> offset) {
        TextureRead moved = read;
        Values at = operands;
        for (int axis = 0; axis < std::min<int>(2, std::ssize(offset)); ++axis) {
            Value& place = at[At::at + axis];
            if (form.kind == Kind::fetch) {
                place = apply(Op::int_add, place, offset[axis]);
            } else if (offset[axis].is_constant()) {
                moved.offset[axis] = std::clamp(as_int(offset[axis].word), -max_image_size, max_image_size);
            } else {
                if (form.kind != Kind::gather) refuse("sampling with a computed offset");
                place = place + apply(Op::from_signed, offset[axis]) / texels(axis);
            }
        }
        std::vector<TextureRead>& reads = graph_.texture_reads;
        const auto number = std::find(reads.begin(), reads.end(), moved) - reads.begin();
        if (number == std::ssize(reads)) reads.push_back(moved);
        const Value texel = graph_.append(Op::texture, std::move(at), static_cast<int>(number));
        Values channels;
        for (int channel = 0; channel < 4; ++channel) channels.push_back(graph_.append(Op::channel, {texel}, channel));
        return channels;
    };
    Values result;
    if (const Values offsets = option(spv::ImageOperandsConstOffsetsShift); offsets.size() == 8) {
        // Each is the corner (0, 0) of a gather of its own.
        for (std::size_t i = 0; i < offsets.size(); i += 2) result.push_back(read_at({&offsets[i], 2})[3]);
    } else {
        const bool constant = options.contains(spv::ImageOperandsConstOffsetShift);
        result = read_at(option(constant ? spv::ImageOperandsConstOffsetShift : spv::ImageOperandsOffsetShift));
    }
    result.resize(binary_.type(instruction.type).size);
    return result;
}

Value Translator::derivative(Derivative kind, Value value) {
    if (module_.source.stage != Stage::fragment) refuse("a derivative outside a fragment shader");
    return graph_.is_uniform(value) ? value - value : graph_.share(Op::derivative, {value}, static_cast<int>(kind));
}

std::optional<Values> Translator::derivative_instruction(const Instruction& instruction) {
    // The opcodes come in threes: x, y and width; first unspecified, then fine, then coarse.
    if (instruction.opcode < spv::OpDPdx || instruction.opcode > spv::OpFwidthCoarse) return {};
    const int variant = instruction.opcode - spv::OpDPdx;
    const bool fine = variant / 3 == 1;
    const auto one = [&](Value value) {
        const Value across = derivative(fine ? Derivative::x_fine : Derivative::x_coarse, value);
        const Value down = derivative(fine ? Derivative::y_fine : Derivative::y_coarse, value);
        return variant % 3 == 0 ? across : variant % 3 == 1 ? down : apply(Op::abs, across) + apply(Op::abs, down);
    };
    return componentwise(one, (*this)(instruction[0]));
}

/// A sample that the targets do not have is at the centre.
Values Translator::offset_of_sample(Value sample) {
    const Value count = input(module_.inputs.number_of(Builtin::sample_count));
    const auto is = [](Value value, int number) {
        return apply(Op::int_equal, value, Value(nullptr, as_word(number)));
    };
    Values offset{0.0F, 0.0F};
    for (int samples = 2; samples <= max_samples; samples *= 2) {
        for (int index = 0; const SubpixelPoint<> at : sample_positions(samples)) {
            const Value here = is(count, samples) & is(sample, index++);
            offset = {choose(here, to_float(at.x - half_pixel) / subpixels, offset[0]),
                      choose(here, to_float(at.y - half_pixel) / subpixels, offset[1])};
        }
    }
    return offset;
}

Values Translator::interpolate(const Instruction& instruction, const Values& offset) {
    const auto one = [&](Value centre) {
        if (made_by(Op::input, centre) == nullptr) refuse("interpolating an input that has a computed index");
        const int number = made_by(Op::input, centre)->detail;
        const Variable& variable = module_.inputs.at(number).variable;
        if (variable.interpolation == Interpolation::flat) return centre;
        if (offset.empty()) return input(number + module_.inputs.numbers);
        if (variable.centroid) refuse("interpolateAtOffset or interpolateAtSample of a `centroid` input");

        // The value over w, and 1/w itself, are linear across the picture.
        const auto moved = [&](Value linear) {
            const Value across = derivative(Derivative::x_fine, linear), down = derivative(Derivative::y_fine, linear);
            return linear + across * offset.at(0) + down * offset.at(1);
        };
        if (variable.interpolation == Interpolation::noperspective) return moved(centre);
        const Value one_over_w = input(module_.inputs.number_of(Builtin::position) + 3);
        return moved(centre * one_over_w) / moved(one_over_w);
    };
    return componentwise(one, load(object(instruction[2]), binary_.type(instruction.type).size));
}

}  // namespace glassbox::spirv
