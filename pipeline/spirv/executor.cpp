// Runs Code on a batch.
#include "pipeline/spirv/code.hpp"

namespace glassbox::spirv {
namespace {

/// A thread's rows. The table that points to them starts with room for any batch's slots.
template <class Real>
class Workspace {
public:
    Real** rows(int registers, int memory_size) {
        const std::size_t needed = static_cast<std::size_t>(registers + memory_size) + 1;
        if (table_.size() < max_slot_rows + needed) {
            storage_.resize(needed);
            table_.resize(max_slot_rows + needed);
            for (std::size_t row = 0; row < needed; ++row) table_[max_slot_rows + row] = storage_[row].packets;
        }
        return table_.data() + max_slot_rows;
    }

private:
    struct Row {
        Real packets[max_batch_packets];
    };
    std::vector<Row> storage_;
    std::vector<Real*> table_;
};

template <class Real>
GLASSBOX_INLINE void run_steps(Machine<Real>& machine) {
    for (const Step* step = machine.code.steps.data(); step->wide != nullptr;) {
        if constexpr (Laned<Real>) {
            step = step->wide(step, machine);
        } else {
            step = plain_kernel(step->op)(step, machine);
        }
    }
}

/// The same with all that only some batches need, which is kept apart so that the others start quickly.
template <class Real>
[[gnu::noinline]] void prepare_and_run_steps(Machine<Real> machine, const Batch<Real>& batch, int first_packet) {
    std::fill_n(machine.memory, machine.code.memory_size * max_batch_packets, Real(0.0F));
    std::array<StripWriter<Real>, max_batch_packets> strips;
    machine.strips = strips.data();
    for (int packet = 0; machine.code.writes_strips && packet < machine.packets; ++packet)
        strips[packet] = StripWriter<Real>(machine.info, batch.out.from(0, first_packet + packet));

    const int watched = batch.watcher != nullptr ? batch.watcher->invocation - first_packet : -1;
    if (Laned<Real> || watched < 0 || watched >= machine.packets) return run_steps(machine);
    machine.watcher = batch.watcher;
    machine.watched = watched;
    batch.watcher->begin();
    run_steps(machine);
    batch.watcher->end();
}

}  // namespace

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
        const bool usual = code.memory_size == 0 && !code.writes_strips && batch.watcher == nullptr;
        usual ? run_steps(machine) : prepare_and_run_steps(machine, batch, first);
    }
}

template void run_code(const Code&, const ShaderInfo&, const DrawValues&, const Batch<float>&);
template void run_code(const Code&, const ShaderInfo&, const DrawValues&, const Batch<Lanes>&);

}  // namespace glassbox::spirv
