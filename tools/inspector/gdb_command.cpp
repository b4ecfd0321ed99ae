#include "tools/inspector/gdb_command.hpp"

#include <fstream>

#include "raster/error.hpp"

namespace glassbox::inspector {
namespace {

std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("+,-./:=_").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

std::vector<std::string> words_of_this_process() {
    std::vector<std::string> words;
    std::ifstream file("/proc/self/cmdline");
    for (std::string word; std::getline(file, word, '\0');)
        if (word != "--inspect") words.push_back(word);
    return words.empty() ? std::vector<std::string>{"PROGRAM"} : words;
}

std::string gdb_command(const Content& content, const trace::PixelHistory& history,
                        const trace::FragmentRecord& fragment) {
    static const std::vector<std::string> this_process = words_of_this_process();
    std::error_code unused;
    static const std::filesystem::path launcher = std::filesystem::exists(GLASSBOX_DEBUG_LAUNCHER, unused)
                                                      ? std::filesystem::proximate(GLASSBOX_DEBUG_LAUNCHER, unused)
                                                      : "glassbox-debug";
    std::string command =
        join_text(shell_word(launcher.string()), " --pixel ", history.x, ",", history.y, " --pass ", fragment.pass,
                  " --draw ", fragment.draw, fragment.instance > 0 ? join_text(" --instance ", fragment.instance) : "",
                  " --primitive ", fragment.primitive);
    for (const std::string& word : content.command.empty() ? this_process : content.command)
        command += " " + shell_word(word);
    return command;
}

}  // namespace glassbox::inspector
