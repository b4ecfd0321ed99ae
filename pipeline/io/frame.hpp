// A frame is everything that a GPU needs to draw a picture. notes/frame-files.md describes its file.
//
//     Frame frame = load_frame("wall.json");
//     render(frame.passes);
//     save_png(frame.image(), "wall.png");
#pragma once

#include <filesystem>
#include <functional>

#include "pipeline/pass.hpp"
#include "pipeline/spirv/compile.hpp"

namespace glassbox {

struct ShaderFile {
    /// Empty for a stage that the program lacks.
    std::filesystem::path path = {};
    /// The function where an HLSL or SPIR-V shader starts. Empty unless the frame names one.
    std::string entry = {};
    /// Macros for the preprocessor.
    std::map<std::string, std::string> defines = {};

    explicit operator bool() const { return !path.empty(); }
    auto operator<=>(const ShaderFile&) const = default;  // NOLINT(modernize-use-nullptr): the 0 is the compiler's
};

struct ProgramFiles {
    ShaderFile vertex = {}, geometry = {}, fragment = {};
};

/// What the file said about a draw.
struct DrawSource {
    /// A key of Frame::programs.
    std::string program;
    /// The uniforms and textures of its pass, which the pass's draws share, and its own.
    std::shared_ptr<const Bindings> defaults;
    Bindings own;

    /// The defaults, overridden by its own.
    Bindings bindings() const;
};

struct ImageSize {
    int width = 0, height = 0;

    bool operator==(const ImageSize&) const = default;
};

/// Copies share their images, as copies of an Image do.
struct Frame {
    std::map<std::string, Image, std::less<>> images = {};
    std::vector<Pass> passes = {};
    /// The image that is saved unless the caller names another.
    std::string output = {};

    /// sources[p][d] belongs to passes[p].draws[d]. Both of these are empty unless the frame came from a frame file.
    std::vector<std::vector<DrawSource>> sources = {};
    std::map<std::string, ProgramFiles, std::less<>> programs = {};

    /// Every file that was read, the frame file or model first, so that a viewer can reload when one is saved.
    std::vector<std::filesystem::path> files = {};

    /// The output by default. An unknown name is an error that offers the nearest.
    const Image& image(std::string_view name = {}) const;
    /// Throws if writing to `path` would replace one of `files`.
    void check_not_an_input(const std::filesystem::path& path) const;
};

using ModuleCache = std::map<std::pair<ShaderFile, Stage>, spirv::ModulePointer>;

struct FrameOptions {
    /// Draws at another size: the output, and every target as large as it, get this size. Smaller targets that divide
    /// it evenly, and the viewports and scissors on all of these, keep their proportion. Uniforms stay as they are.
    std::optional<ImageSize> size = {};
    /// Asked once for each program. If it returns one, that takes the place of the files, which are not read.
    std::function<Program(const std::string& name, const ProgramFiles& files)> substitute = {};
    /// Lets frames that share shader files compile them once. It does not notice when a file changes.
    ModuleCache* modules = nullptr;
    /// For decoding pictures and compiling shaders. 0 is one for each core.
    int threads = 0;
};

/// Reads, compiles and validates. An Error names the file, the place in it and the cause.
Frame load_frame(const std::filesystem::path& path, const FrameOptions& options = {});
/// The same for text in memory. `path` names it in messages, and other files are found beside that.
Frame parse_frame(std::string_view text, const std::filesystem::path& path, const FrameOptions& options = {});

/// Whether this is a .json file with a key that only frames have. Broken JSON counts, so that loading reports it.
bool is_frame_file(const std::filesystem::path& path);
/// The frame files in a folder, not those below it, sorted by name.
std::vector<std::filesystem::path> frame_files_in(const std::filesystem::path& folder);

/// Puts `program`, or one shader, in the place of the frame's own in every draw that uses it. The data members of a
/// C++ shader take each draw's uniforms and textures by name; those that a draw does not name keep their values.
void replace_program(Frame& frame, std::string_view name, const Program& program);
void replace_shader(Frame& frame, std::string_view program_name, const ShaderPointer& shader);

/// Passes change their targets, so a second run could see what the first left. This remembers the targets as they are.
class TargetSnapshot {
public:
    explicit TargetSnapshot(std::span<const Pass> passes);

    /// Puts back the texels of each target that the passes do not clear before they use it.
    void restore() const;

private:
    /// Each target with its copy.
    std::vector<std::pair<Image, Image>> saved_;
};

}  // namespace glassbox
