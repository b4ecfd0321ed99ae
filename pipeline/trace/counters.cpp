#include "pipeline/trace/counters.hpp"

#include "pipeline/trace/survey.hpp"
#include "pipeline/trace/words.hpp"

namespace glassbox::trace {
namespace {

struct Column {
    std::string_view heading;
    std::uint64_t DrawCounters::*counter;
};

using Cells = std::vector<std::vector<std::string>>;

/// Numbers stand to the right of their columns, and the draw's name comes last.
std::string aligned(const Cells& rows) {
    std::vector<std::size_t> widths(rows[0].size() - 1);
    for (const auto& row : rows)
        for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = max(widths[i], row[i].size());
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i)
            text.append(widths[i] - row[i].size() + (i > 0 ? 2 : 0), ' ').append(row[i]);
        text.append(row.back().empty() ? "" : "  ").append(row.back()).append("\n");
    }
    return text;
}

std::string table(std::span<const DrawCounters> counters, std::span<const Column> columns) {
    Cells rows = {{"pass", "draw"}};
    std::vector<std::string> totals = {"all", ""};
    for (const DrawCounters& draw : counters) rows.push_back({std::to_string(draw.pass), std::to_string(draw.draw)});
    for (const auto& [heading, counter] : columns) {
        rows[0].emplace_back(heading);
        std::uint64_t total = 0;
        for (std::size_t i = 0; i < counters.size(); ++i) {
            rows[i + 1].push_back(std::to_string(counters[i].*counter));
            total += counters[i].*counter;
        }
        totals.push_back(std::to_string(total));
    }
    if (counters.size() > 1) rows.push_back(totals);
    for (std::size_t i = 0; i < rows.size(); ++i)
        rows[i].push_back(i > 0 && i <= counters.size() ? counters[i - 1].name : "");
    return aligned(rows);
}

}  // namespace

std::vector<DrawCounters> count(std::span<const Pass> passes) {
    std::vector<DrawCounters> counters;
    for (Evidence& evidence : survey(passes, false)) counters.push_back(std::move(evidence.counters));
    return counters;
}

std::string to_text(std::span<const DrawCounters> counters) {
    using C = DrawCounters;
    constexpr Column geometry[] = {{"vertices", &C::vertices},      {"primitives", &C::primitives},
                                   {"emitted", &C::emitted},        {"-not finite", &C::not_finite},
                                   {"-clipped", &C::clipped},       {"-culled", &C::culled},
                                   {"-no samples", &C::no_samples}, {"rasterized", &C::rasterized}};
    constexpr Column fragments[] = {
        {"fragments", &C::fragments}, {"-scissor", &C::scissor}, {"-discarded", &C::discarded}, {"-alpha", &C::alpha},
        {"-stencil", &C::stencil},    {"-depth", &C::depth},     {"written", &C::written}};
    return table(counters, geometry) + "\n" + table(counters, fragments);
}

}  // namespace glassbox::trace
