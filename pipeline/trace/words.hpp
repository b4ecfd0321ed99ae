// The small pieces that trace/'s messages are made of.
#pragma once

#include "pipeline/names.hpp"
#include "pipeline/trace/history.hpp"
#include "raster/error.hpp"

namespace glassbox::trace {

/// Six digits, or all of a whole number's. NaN has no sign.
std::string number_text(double number);
/// As many digits as tell this float from its neighbours.
std::string exact_text(float number);
/// "(1, 0.5)", and one number without the brackets.
std::string tuple_text(std::span<const double> numbers);

template <Vector V>
std::string tuple_text(const V& vector) {
    std::array<double, V::RowsAtCompileTime> numbers{};
    for (int i = 0; i < vector.size(); ++i) numbers[i] = vector(i);
    return tuple_text(numbers);
}

/// "1 triangle", "2 triangles".
std::string counted(std::uint64_t count, std::string_view thing);
/// "draw 2", or "draw 2 'floor'".
std::string numbered(std::string_view thing, int number, const std::string& name);
std::string draw_title(std::span<const Pass> passes, int pass, int draw);

/// Whether a name has this lower-case word in it, in any case.
bool mentions(std::string_view name, std::string_view word);

/// The variables of one side of a shader.
std::vector<NamedValue> named_values(const Signature& signature, Slots<const float> slots);
bool all_finite(const NamedValue& value);

}  // namespace glassbox::trace
