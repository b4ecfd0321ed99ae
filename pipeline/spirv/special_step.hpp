// How the kernel of a special step reaches its operands and results.
#pragma once

#include "pipeline/spirv/code.hpp"
#include "raster/lane_moves.hpp"

namespace glassbox::spirv {

template <class Real>
class SpecialStep {
public:
    GLASSBOX_INLINE SpecialStep(const Step* step, Machine<Real>& machine)
        : step_(step), machine_(machine), special_(machine.code.specials[step->special]) {}

    /// Returns the next step.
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

    const Step* step_;
    Machine<Real>& machine_;
    const Special& special_;
};

template <class Real>
const Step* read_texture(const Step* step, Machine<Real>& machine);

}  // namespace glassbox::spirv
