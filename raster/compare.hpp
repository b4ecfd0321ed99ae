// The comparison that the alpha, stencil and depth tests and shadow samplers share.
#pragma once

#include "raster/lanes.hpp"

namespace glassbox {

enum class Compare : std::uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

/// The incoming value stands on the left: `less` passes when it is less than the stored one.
template <class T>
GLASSBOX_INLINE MaskOf<T> passes(Compare compare, const T& incoming, const T& stored) {
    switch (compare) {
        case Compare::never: return false;
        case Compare::less: return incoming < stored;
        case Compare::equal: return incoming == stored;
        case Compare::less_equal: return incoming <= stored;
        case Compare::greater: return incoming > stored;
        case Compare::not_equal: return incoming != stored;
        case Compare::greater_equal: return incoming >= stored;
        case Compare::always: break;
    }
    return true;
}

}  // namespace glassbox
