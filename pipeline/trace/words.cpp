#include "pipeline/trace/words.hpp"

#include <cctype>
#include <charconv>

namespace glassbox::trace {
namespace {

std::string digits_of(auto number, auto... format) {
    if (std::isnan(number)) return "NaN";
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number + 0, format...).ptr};
}

double number_in_slot(float slot, NumberType type) {
    if (type == NumberType::real) return slot;
    return type == NumberType::unsigned_int ? static_cast<double>(as_word(slot)) : as_int(slot);
}

}  // namespace

std::string number_text(double number) {
    const bool whole = abs(number) <= 0x1p32 && number == trunc(number);
    return digits_of(number, std::chars_format::general, whole ? 10 : 6);
}

std::string exact_text(float number) { return digits_of(number, std::chars_format::general); }

std::string tuple_text(std::span<const double> numbers) {
    std::string text;
    for (const double number : numbers) text += (text.empty() ? "" : ", ") + number_text(number);
    return numbers.size() == 1 ? text : "(" + text + ")";
}

std::string counted(std::uint64_t count, std::string_view thing) {
    return join_text(count, " ", thing, count == 1 ? "" : "s");
}

std::string numbered(std::string_view thing, int number, const std::string& name) {
    return join_text(thing, " ", number, name.empty() ? "" : " '" + name + "'");
}

std::string draw_title(std::span<const Pass> passes, int pass, int draw) {
    return numbered("pass", pass, passes[pass].name) +
           (draw < 0 ? "" : ", " + numbered("draw", draw, passes[pass].draws[draw].name));
}

bool mentions(std::string_view name, std::string_view word) {
    const auto same = [](unsigned char letter, char wanted) { return std::tolower(letter) == wanted; };
    return std::search(name.begin(), name.end(), word.begin(), word.end(), same) != name.end();
}

std::vector<NamedValue> named_values(const Signature& signature, Slots<const float> slots) {
    std::vector<NamedValue> values;
    for (const Variable& variable : signature.variables) {
        NamedValue& value = values.emplace_back(NamedValue{variable.name, {}});
        for (int i = 0; i < variable.components; ++i)
            value.numbers.push_back(number_in_slot(slots[variable.slot + i], variable.type));
    }
    return values;
}

bool all_finite(const NamedValue& value) {
    return std::ranges::all_of(value.numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace glassbox::trace
