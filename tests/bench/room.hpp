#pragma once

#include "pipeline/io/model.hpp"

namespace glassbox::bench {

/// An interior of about 105,000 triangles, seen from inside: a textured floor at a grazing angle, sunlight through
/// windows, dense furniture, cut-out leaves and blended glass.
Model make_room();

}  // namespace glassbox::bench
