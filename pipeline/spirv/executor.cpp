// Runs Code on a batch, and does the steps that are more than a formula. All is written once over the number type.
#include "pipeline/spirv/code.hpp"
#include "pipeline/spirv/uniforms.hpp"
#include "raster/lane_moves.hpp"
#include "raster/probe.hpp"

namespace glassbox::spirv {
namespace {

/// In units of cost_of(), for one batch. It takes a second or two, and lets a short loop run ten million rounds.
constexpr std::int64_t max_work_in_loops = std::int64_t{1} << 28;

/// One special step at work.
template <class Real>
class Task {
    using Int = IntOf<Real>;
    using Kind = TextureRead::Kind;

public:
    GLASSBOX_INLINE Task(const Step* step, Machine<Real>& machine)
        : step_(step), machine_(machine), special_(machine.code.specials[step->special]) {}

    const Step* in_batch() const {
        return for_each_packet([&](int packet) {
            const Int invocation = lane_number() + packet * width_of<Real>;
            result(0, packet) = as_float(select(invocation < machine_.invocations, 1, 0));
        });
    }

    const Step* pick() const {
        const int last = static_cast<int>(special_.operands.size()) - 2;
        return for_each_packet([&](int packet) {
            result(0, packet) =
                look_up(index_up_to(last, packet), [&](int option) { return operand(option + 1, packet); });
        });
    }

    const Step* uniform_at() const {
        const int farthest = first_lane(as_int(operand(1, 0)));
        const std::uint32_t* first = machine_.uniforms + special_.detail;
        return for_each_packet([&](int packet) {
            const Int index = index_up_to(farthest, packet);
            result(0, packet) = all(index == first_lane(index)) ? Real(as_float(first[first_lane(index)]))
                                                                : as_float(gather(first, index));
        });
    }

    const Step* load() const {
        return for_each_packet([&](int packet) {
            result(0, packet) = look_up(address(packet), [&](int at) { return memory(at, packet); });
        });
    }

    const Step* store() const {
        return for_each_packet([&](int packet) {
            for_each_value(address(packet), is_set(1, packet), [&](int at, const MaskOf<Real>& lanes) {
                memory(at, packet) = select(lanes, operand(2, packet), memory(at, packet));
            });
        });
    }

    const Step* derivative() const {
        return for_each_packet([&](int packet) {
            const auto [top_left, top_right, bottom_left, bottom_right] = corners(0, packet);
            const auto kind = static_cast<Derivative>(special_.detail);
            const Int corner = lane_number() + packet * width_of<Real>;
            Real& change = result(0, packet);
            change = kind == Derivative::x_coarse || kind == Derivative::x_fine ? top_right - top_left
                                                                                : bottom_left - top_left;
            if (kind == Derivative::x_fine) change = select((corner & 2) == 0, change, bottom_right - bottom_left);
            if (kind == Derivative::y_fine) change = select((corner & 1) == 0, change, bottom_right - top_right);
        });
    }

    const Step* texture() const {
        const TextureRead& read = machine_.code.texture_reads[special_.detail];
        const Texture& texture = machine_.textures[read.texture];
        return for_each_packet([&](int packet) {
            const bool active = any(is_set(TextureOperand::mask, packet));
            const auto keep = [&](const Vec4<Real>& texel) {
                for (int channel = 0; channel < 4; ++channel) result(channel, packet) = texel(channel);
            };
            if (!active && !read.ignores_mask) return keep(Vec4<Real>::Constant(0.0F));
            // The probe hears only of the reads that the watched invocation really makes.
            std::optional<SamplerProbeScope> hushed;
            if (machine_.watcher != nullptr && !(active && packet == machine_.watched)) hushed.emplace(nullptr);
            keep(read_packet(read, texture, packet));
        });
    }

    const Step* emit() const {
        return for_each_packet([&](int packet) {
            std::array<Real, max_slots> vertex;
            for (int slot = 0; slot + 1 < std::ssize(special_.operands); ++slot)
                vertex[slot] = operand(slot + 1, packet);
            machine_.strips[packet].emit({vertex.data()}, is_set(0, packet));
        });
    }

    const Step* end_strip() const {
        return for_each_packet([&](int packet) { machine_.strips[packet].end_strip(is_set(0, packet)); });
    }

    const Step* report() const {
        if (machine_.watcher == nullptr || !any(is_set(0, machine_.watched))) return step_ + 1;
        const Report& report = machine_.code.reports[special_.detail];
        int next = 1;
        const auto next_word = [&] { return first_lane(as_word(operand(next++, machine_.watched))); };
        std::string variable;
        for (const char letter : report.variable)
            variable += letter == '#' ? std::to_string(as_int(next_word())) : std::string(1, letter);
        std::vector<double> value;
        for (const NumberType type : report.types) value.push_back(number_in(next_word(), type));
        machine_.watcher->line(report.file, report.line, variable, value);
        return step_ + 1;
    }

    const Step* loop_end() const {
        if (!any_lane_set()) return step_ + 1;
        machine_.work_in_loops += special_.cost;
        if (machine_.work_in_loops > max_work_in_loops)
            fail(machine_.info.name, ": the shader was stopped, because a loop in it seems never to end");
        return &machine_.code.steps[special_.detail];
    }

    const Step* skip() const {
        if (any_lane_set()) return step_ + 1;
        for (const int row : special_.results) std::fill_n(machine_.rows[row], machine_.packets, Real(0.0F));
        return machine_.code.steps.data() + special_.detail;
    }

private:
    GLASSBOX_INLINE const Step* for_each_packet(const auto& work) const {
        for (int packet = 0; packet < machine_.packets; ++packet) work(packet);
        return step_ + 1;
    }
    GLASSBOX_INLINE Real operand(int n, int packet) const {
        const Operand from = special_.operands[n];
        return from.scalar ? Real(as_float(machine_.scalars[from.index])) : machine_.rows[from.index][packet];
    }
    GLASSBOX_INLINE Real& result(int n, int packet) const { return machine_.rows[special_.results[n]][packet]; }
    GLASSBOX_INLINE MaskOf<Real> is_set(int n, int packet) const { return as_int(operand(n, packet)) != 0; }
    GLASSBOX_INLINE bool any_lane_set() const {
        for (int packet = 0; packet < machine_.packets; ++packet)
            if (any(is_set(0, packet))) return true;
        return false;
    }
    GLASSBOX_INLINE static Int lane_number() {
        if constexpr (Laned<Real>) {
            return lane_numbers();
        } else {
            return 0;
        }
    }

    /// The first operand. It is in range already, except in lanes that are switched off.
    GLASSBOX_INLINE Int index_up_to(int last, int packet) const { return clamp(as_int(operand(0, packet)), 0, last); }
    GLASSBOX_INLINE Int address(int packet) const {
        return index_up_to(machine_.code.memory_size - 1 - special_.detail, packet) + special_.detail;
    }
    GLASSBOX_INLINE Real& memory(int at, int packet) const { return machine_.memory[at * max_batch_packets + packet]; }

    /// Calls visit(value, the lanes that have it) for each distinct value. Mostly there are few.
    GLASSBOX_INLINE static void for_each_value(const Int& values, MaskOf<Real> left, const auto& visit) {
        while (any(left)) {
            int value = first_lane(values);
            if constexpr (Laned<Real>) value = values[std::countr_zero(left.bits())];
            const MaskOf<Real> lanes = left && values == value;
            visit(value, lanes);
            left = left && !lanes;
        }
    }
    GLASSBOX_INLINE static Real look_up(const Int& index, const auto& row) {
        Real found = 0.0F;
        for_each_value(index, true, [&](int at, const MaskOf<Real>& lanes) { found = select(lanes, row(at), found); });
        return found;
    }

    /// An operand's value at the four pixels of each quad.
    GLASSBOX_INLINE std::array<Real, 4> corners(int n, int packet) const {
        if constexpr (Laned<Real>) {
            const Real value = operand(n, packet);
            return {quad_corner<0>(value), quad_corner<1>(value), quad_corner<2>(value), quad_corner<3>(value)};
        } else {
            const auto at = [&](int corner) { return operand(n, min((packet & ~3) + corner, machine_.packets - 1)); };
            return {at(0), at(1), at(2), at(3)};
        }
    }

    GLASSBOX_INLINE Vec4<Real> read_packet(const TextureRead& read, const Texture& texture, int packet) const {
        using At = TextureOperand;
        Lookup<Real> lookup(make_vector<4>([&](int i) { return operand(At::at + i, packet); }),
                            operand(At::lod, packet));
        if (read.kind == Kind::fetch) {
            const Vec4<Real>& at = lookup.at;
            return texture.fetch(as_int(at(0)), as_int(at(1)), as_int(at(2)), as_int(lookup.lod), as_int(at(3)));
        }
        lookup.reference = operand(At::reference, packet);
        lookup.offset = read.offset;
        lookup.has_gradients = read.gradients != TextureRead::Gradients::none &&
                               (read.kind == Kind::query_lod || texture.needs_gradients());
        for (int axis = 0; axis < 3 && lookup.has_gradients; ++axis) {
            if (read.gradients == TextureRead::Gradients::given || axis >= read.dimensions) {
                lookup.ddx(axis) = operand(At::ddx + axis, packet);
                lookup.ddy(axis) = operand(At::ddy + axis, packet);
            } else {
                const std::array<Real, 4> at = corners(At::at + axis, packet);
                lookup.ddx(axis) = at[1] - at[0];
                lookup.ddy(axis) = at[2] - at[0];
            }
        }
        if (read.kind == Kind::sample) return texture.sample(lookup);
        if (read.kind == Kind::gather) return texture.gather(lookup, read.gathered_channel);
        const Vec2<Real> levels = texture.query_lod(lookup);
        return {levels.x(), levels.y(), Real(0.0F), Real(0.0F)};
    }

    const Step* step_;
    Machine<Real>& machine_;
    const Special& special_;
};

template <class Real, auto work>
[[gnu::flatten]] const Step* run_task(const Step* step, Machine<Real>& machine) {
    return (Task<Real>(step, machine).*work)();
}

/// A thread's rows. The table that points to them starts with room for any batch's slots.
template <class Real>
class Workspace {
public:
    Real** rows(int registers, int memory_size) {
        const std::size_t needed = static_cast<std::size_t>(registers + memory_size) + 1;
        if (table_.size() < slot_rows + needed) {
            storage_.resize(needed);
            table_.resize(slot_rows + needed);
            for (std::size_t row = 0; row < needed; ++row) table_[slot_rows + row] = storage_[row].packets;
        }
        return table_.data() + slot_rows;
    }

private:
    static constexpr std::size_t slot_rows = (6 + 1) * max_slots;  // six vertices in, one out
    struct Row {
        Real packets[max_batch_packets];
    };
    std::vector<Row> storage_;
    std::vector<Real*> table_;
};

template <class Real>
GLASSBOX_INLINE void run_steps(Machine<Real>& machine) {
    const Step *step = machine.code.steps.data(), *end = step + machine.code.steps.size();
    while (step != end) {
        if constexpr (Laned<Real>) {
            step = step->wide(step, machine);
        } else {
            step = plain_kernel(step->op)(step, machine);
        }
    }
}

}  // namespace

template <class Real>
Kernel<Real> special_kernel(Op op) {
    using Work = Task<Real>;
    switch (op) {
        case Op::in_batch: return run_task<Real, &Work::in_batch>;
        case Op::pick: return run_task<Real, &Work::pick>;
        case Op::uniform_at: return run_task<Real, &Work::uniform_at>;
        case Op::load: return run_task<Real, &Work::load>;
        case Op::store: return run_task<Real, &Work::store>;
        case Op::derivative: return run_task<Real, &Work::derivative>;
        case Op::texture: return run_task<Real, &Work::texture>;
        case Op::emit: return run_task<Real, &Work::emit>;
        case Op::end_strip: return run_task<Real, &Work::end_strip>;
        case Op::report: return run_task<Real, &Work::report>;
        case Op::loop_end: return run_task<Real, &Work::loop_end>;
        case Op::skip: return run_task<Real, &Work::skip>;
        default: return nullptr;
    }
}

template <class Real>
void run_code(const Code& code, const ShaderInfo& info, const DrawValues& values, const Batch<Real>& batch) {
    thread_local Workspace<Real> workspace;
    Real** const rows = workspace.rows(code.registers, code.memory_size);

    for (int first = 0, packets = batch.packets(); first < packets; first += max_batch_packets) {
        Real** slot_row = rows;
        // No step writes to an input's row.
        for (int slot = 0; slot < code.input_rows; ++slot) *--slot_row = const_cast<Real*>(&batch.in(slot, first));
        for (int slot = 0; slot < code.output_rows; ++slot) *--slot_row = &batch.out(slot, first);
        Machine<Real> machine{rows,
                              values.scalars,
                              min(packets - first, max_batch_packets),
                              batch.invocations - first * width_of<Real>,
                              code,
                              info,
                              values.uniforms,
                              values.textures,
                              rows[code.registers]};
        std::fill_n(machine.memory, code.memory_size * max_batch_packets, Real(0.0F));

        std::optional<std::array<StripWriter<Real>, max_batch_packets>> strips;
        if (info.stage == Stage::geometry) {
            machine.strips = strips.emplace().data();
            for (int packet = 0; packet < machine.packets; ++packet)
                machine.strips[packet] = StripWriter<Real>(info, batch.out.from(0, first + packet));
        }

        const int watched = batch.watcher != nullptr ? batch.watcher->invocation - first : -1;
        if (!Laned<Real> && watched >= 0 && watched < machine.packets) {
            machine.watcher = batch.watcher;
            machine.watched = watched;
            batch.watcher->begin();
        }
        run_steps(machine);
        if (machine.watcher != nullptr) batch.watcher->end();
    }
}

template Kernel<float> special_kernel(Op);
template Kernel<Lanes> special_kernel(Op);
template void run_code(const Code&, const ShaderInfo&, const DrawValues&, const Batch<float>&);
template void run_code(const Code&, const ShaderInfo&, const DrawValues&, const Batch<Lanes>&);

}  // namespace glassbox::spirv
