#include <iostream>

#include "examples/exercises/stages.hpp"
#include "tools/command/command.hpp"

int main(int argc, char** argv) {
    using namespace glassbox;
    std::vector<std::string> chosen;
    const auto run = [&] {
        bool content = true;
        for (const std::string& name : chosen.empty() ? exercises::stage_names : chosen) {
            const exercises::Report report = exercises::check(exercises::my_stages(), name);
            std::cout << report.text << std::flush;
            content &= report.outcome == exercises::Report::right;
        }
        return content ? command::exit_success : command::exit_mismatch;
    };
    const command::Option stage{
        .names = "STAGE", .value = &chosen, .help = "All of them unless given", .choices = exercises::stage_names};
    return command::run_program(
        argc, argv,
        {"check_my_stages", "Checks examples/exercises/my_stages.cpp against the real stages.", {stage}, {}, run});
}
