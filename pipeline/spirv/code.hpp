// A shader ready to run: a list of steps, each of which does one operation for a whole batch.
#pragma once

#include "pipeline/spirv/graph.hpp"
#include "pipeline/strip_writer.hpp"

namespace glassbox::spirv {

/// A row holds one value for each packet of a batch. Rows from 0 up are registers; those below are the batch's
/// own slots, used where they lie: first the inputs, then the outputs. A scalar is one number for the whole draw.
struct Operand {
    std::int16_t index = 0;
    bool scalar = false;
};

/// Enough for six vertices in and one out.
inline constexpr int max_slot_rows = 7 * max_slots;

struct Step;
template <class Real>
struct Machine;
/// Does a step, and returns the next.
template <class Real>
using Kernel = const Step* (*)(const Step* step, Machine<Real>& machine);

struct Step {
    Kernel<Lanes> wide = nullptr;
    Op op = Op::copy;
    /// Bit n is set if operand n is a scalar.
    std::uint8_t scalars = 0;
    std::int16_t result = 0;
    std::array<std::int16_t, max_operands> operands{};
    /// If the operation is not a formula, this indexes Code::specials, and the three above are unused.
    std::int32_t special = 0;
};

struct Special {
    /// The node's, or the step that a jump leads to.
    int detail = 0;
    std::vector<Operand> operands;
    std::vector<std::int16_t> results;
    /// Of one round of a loop.
    int cost = 0;
};

/// A step that is done once, when the shader is bound. Its operands and result are scalars.
struct HoistedStep {
    Op op = Op::copy;
    std::int16_t result = 0;
    std::array<std::int16_t, 3> operands{};
    int detail = 0;
};

struct Code {
    /// The scalars, with the constants filled in.
    std::vector<std::uint32_t> scalars;
    std::vector<HoistedStep> hoisted;
    /// The last has no kernel.
    std::vector<Step> steps;
    std::vector<Special> specials;
    std::vector<TextureRead> texture_reads;
    std::vector<Report> reports;
    /// Set for a geometry shader, unless it is known beforehand where each vertex goes.
    bool writes_strips = false;
    int input_rows = 0, output_rows = 0, registers = 0, memory_size = 0;
};

/// The values of one draw.
struct DrawValues {
    const std::uint32_t *uniforms = nullptr, *scalars = nullptr;
    /// For each TextureUse.
    const Texture* textures = nullptr;
};

/// The state of one batch as it runs.
template <class Real>
struct Machine {
    Real* const* rows;
    const std::uint32_t* scalars;
    int packets, invocations;
    const Code& code;
    const ShaderInfo& info;
    const std::uint32_t* uniforms;
    const Texture* textures;
    /// A row for each address.
    Real* memory;
    /// A geometry shader's, one for each packet.
    StripWriter<Real>* strips = nullptr;
    /// Set only if it follows one of these invocations: the one in packet `watched`.
    ShaderWatcher* watcher = nullptr;
    int watched = -1;
    std::int64_t work_in_loops = 0;
};

/// The kernel for a formula whose scalar operands are these bits, or null if that variant is not built.
Kernel<Lanes> wide_kernel(Op op, unsigned scalars);
/// For floats, one kernel serves all variants.
Kernel<float> plain_kernel(Op op);
template <class Real>
Kernel<Real> special_kernel(Op op);

template <class Real>
void run_code(const Code& code, const ShaderInfo& info, const DrawValues& values, const Batch<Real>& batch);

}  // namespace glassbox::spirv
