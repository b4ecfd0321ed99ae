#include "tools/command/watching.hpp"

#include <iostream>

#include "pipeline/trace/counters.hpp"
#include "pipeline/trace/diagnosis.hpp"
#include "pipeline/trace/views.hpp"

namespace glassbox::command {
namespace {

/// Up to the last that colours the frame's output, since a diagnosis takes the last picture for the one that counts.
std::span<const Pass> passes_for_output(const Frame& frame) {
    const auto is_output = [&](const ColorTarget& target) {
        return target.image == frame.image() || target.resolve == frame.image();
    };
    const auto last = std::find_if(frame.passes.rbegin(), frame.passes.rend(),
                                   [&](const Pass& pass) { return std::ranges::any_of(pass.color, is_output); });
    return {frame.passes.begin(), last != frame.passes.rend() ? last.base() : frame.passes.end()};
}

}  // namespace

void add_watch_options(std::vector<Option>& options, WatchArguments& arguments) {
    constexpr auto views = names_of<trace::View>;
    const std::string group = "Looking inside";
    options.push_back({.names = "--stats",
                       .value = &arguments.stats,
                       .help = "Print what each draw loses at each stage, and examine every fragment for mistakes",
                       .group = group});
    options.push_back({.names = "--view",
                       .value = &arguments.view,
                       .help = "Save this view in place of the picture",
                       .choices = {views.begin(), views.end()},
                       .group = group});
    options.push_back(
        {.names = "--quiet", .value = &arguments.quiet, .help = "Do not look for mistakes", .group = group});
}

ExitStatus render_and_save(const InputArguments& input, OutputArguments output, const WatchArguments& watch,
                           Schedule schedule) {
    Renderer renderer({.schedule = schedule, .threads = input.threads, .diagnose = false});
    std::ostream& facts = output.path == "-" || output.path == "/dev/stdout" ? std::cerr : std::cout;
    const Subresource part = watch.view.empty() ? output.part : std::exchange(output.part, {});

    return draw_and_save(input, output, [&](const Frame& frame) {
        const std::string file = frame.files.front();
        const auto report = [&](std::span<const trace::Diagnosis> found) {
            std::cerr << to_text(found, "glassbox: " + file + ": ");
        };
        if (watch.stats) {
            facts << (file != input.path ? file + "\n" : "") << to_text(trace::count(frame.passes)) << std::flush;
            if (!watch.quiet) report(trace::diagnose(passes_for_output(frame)));
        }
        if (!watch.view.empty()) {
            constexpr auto views = names_of<trace::View>;
            const auto view = static_cast<trace::View>(std::ranges::find(views, watch.view) - views.begin());
            const trace::ViewPicture picture = draw_view(frame.passes, view, {{frame.image(), part.layer, part.level}});
            facts << picture.legend << '\n';
            return picture.image;
        }
        renderer.render(frame.passes);
        if (!watch.stats && !watch.quiet) report(trace::diagnose_rendered(passes_for_output(frame)));
        return frame.image();
    });
}

}  // namespace glassbox::command
