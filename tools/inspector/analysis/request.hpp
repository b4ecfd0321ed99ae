// All that passes between the interface and the analyst. Neither changes what it has handed over.
#pragma once

#include "pipeline/trace/counters.hpp"
#include "pipeline/trace/diagnosis.hpp"
#include "pipeline/trace/views.hpp"
#include "tools/inspector/analysis/edits.hpp"
#include "tools/inspector/analysis/images.hpp"
#include "tools/inspector/analysis/judgement.hpp"
#include "tools/inspector/analysis/meshes.hpp"
#include "tools/inspector/inspector.hpp"

namespace glassbox::inspector {

/// A new pointer has the file read again.
using FileToRead = std::shared_ptr<const std::filesystem::path>;

/// From the top left of the picture.
struct PixelPosition {
    int x = 0, y = 0;

    bool operator==(const PixelPosition&) const = default;
};

struct ImageChoice {
    /// Empty for the target that is being drawn to: its colour, or else its depth and stencil.
    std::string name = {};
    bool depth_stencil = false;
    /// By default those that are being drawn to.
    std::optional<int> layer = {}, level = {};
    int sample = -1;

    bool operator==(const ImageChoice&) const = default;
};

struct MeshView {
    ImageSize thumbnail_size = {};
    /// If one stage is shown large.
    std::optional<MeshStage> stage = {};
    ImageSize size = {};
    MeshTurn turn = {};
    std::optional<std::uint32_t> marked = {};

    bool operator==(const MeshView&) const = default;
};

/// What the user wants to see. Indices that the frame does not have are brought into its range.
struct Request {
    FileToRead file = {};
    /// The file that the rest is about. After another has been read, the analyst waits for a request about that.
    std::filesystem::path about = {};
    std::optional<OrbitCamera> camera = {};
    std::shared_ptr<const Edits> edits = std::make_shared<Edits>();
    /// None is the whole frame.
    std::optional<trace::Moment> moment = {};

    ImageChoice image = {};
    Look look = {};
    std::optional<trace::View> overlay = {};
    bool overlay_one_draw = false;
    FileToRead gpu_picture = {};

    std::optional<PixelPosition> pixel = {};
    std::optional<DrawIndex> draw = {};
    int instance = 0;
    MeshView mesh = {};

    bool operator==(const Request&) const = default;
};

/// A recording of the frame. The interface may read anything but texels, which the analyst is drawing to.
struct Listing {
    Frame frame;
    std::vector<std::vector<DrawKey>> keys;
    std::vector<NamedImage> images;
    Image output;

    const Draw& draw(DrawIndex index) const { return frame.passes[index.pass].draws[index.draw]; }
    const DrawKey& key(DrawIndex index) const { return keys[index.pass][index.draw]; }
    bool has(DrawIndex index) const {
        return index.pass < std::ssize(keys) && index.draw < std::ssize(keys[index.pass]);
    }
};

struct DrawReport {
    trace::DrawCounters counters;
    std::array<MeshModel, 4> meshes;
};

/// In the order in which the analyst takes them.
enum class Step : std::uint8_t {
    read,
    record,
    edit,
    render,
    display,
    history,
    overlay,
    diagnose,
    follow_draw,
    large_mesh,
    thumbnails,
    judge
};

/// The latest result of each step, or null. Up to `display`, a step that fails leaves its last good result.
struct Findings {
    std::shared_ptr<const Content> content;
    std::shared_ptr<const Listing> listing;
    std::shared_ptr<const Display> display;
    std::shared_ptr<const trace::PixelHistory> history;
    std::shared_ptr<const trace::ViewPicture> overlay;
    std::shared_ptr<const std::vector<trace::Diagnosis>> diagnoses;
    std::shared_ptr<const DrawReport> draw;
    std::shared_ptr<const Image> large_mesh;
    std::shared_ptr<const std::array<Image, 4>> thumbnails;
    std::shared_ptr<const Judgement> judgement;

    std::map<Step, std::string> errors;
    /// None once the request is answered in full.
    std::optional<Step> working_on;
};

/// Empty if the content came from no file.
inline std::filesystem::path file_of(const Content& content) {
    return content.frame.files.empty() ? std::filesystem::path() : content.frame.files.front();
}

}  // namespace glassbox::inspector
