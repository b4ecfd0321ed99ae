#include "tools/command/watching.hpp"

#include <iostream>

#include "pipeline/trace/diagnosis.hpp"
#include "pipeline/trace/views.hpp"

namespace glassbox::command {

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
        {.names = "--quiet", .value = &arguments.quiet, .help = "Do not tell of mistakes", .group = group});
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
            const trace::Examination examination = trace::examine(frame.passes, frame.image());
            facts << (file != input.path ? file + "\n" : "") << to_text(examination) << std::flush;
            if (!watch.quiet) report(examination.diagnoses);
        }
        if (!watch.view.empty()) {
            constexpr auto views = names_of<trace::View>;
            const auto view = static_cast<trace::View>(std::ranges::find(views, watch.view) - views.begin());
            const trace::ViewPicture picture = draw_view(frame.passes, view, {{frame.image(), part.layer, part.level}});
            facts << picture.legend << '\n';
            return picture.image;
        }
        renderer.render(frame.passes);
        if (!watch.stats && !watch.quiet) report(trace::diagnose_rendered(frame.passes, frame.image()));
        return frame.image();
    });
}

}  // namespace glassbox::command
