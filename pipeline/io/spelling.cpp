#include "pipeline/io/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "raster/error.hpp"

namespace glassbox {
namespace {

constexpr std::size_t longest_word_compared = 100, most_choices_listed = 32;

/// Levenshtein's distance, where letter case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto fold = [](unsigned char letter) { return std::tolower(letter); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (fold(letter) == fold(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string unknown_name_message(std::string_view what, std::string_view word,
                                 std::span<const std::string_view> choices) {
    word = word.substr(0, longest_word_compared);
    std::string message = join_text("unknown ", what, " '", word, "'; ");
    if (choices.empty()) return message + "there are none";

    const auto distance = [&](std::string_view choice) {
        return edit_distance(word, choice.substr(0, longest_word_compared));
    };
    message += join_text("did you mean '", std::ranges::min(choices, {}, distance), "'?");
    if (choices.size() == 1 || choices.size() > most_choices_listed) return message;
    for (std::size_t i = 0; i < choices.size(); ++i) message += join_text(i == 0 ? " (one of: " : ", ", choices[i]);
    return message + ")";
}

}  // namespace glassbox
