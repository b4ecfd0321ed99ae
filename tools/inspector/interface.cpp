#include "tools/inspector/interface.hpp"

#include "tools/inspector/panels/panels.hpp"

namespace glassbox::inspector {
namespace {

constexpr std::chrono::milliseconds watch_interval(300), play_interval(80);

void error_banner(Session& session) {
    const Findings& found = session.found;
    if (found.errors.empty() || found.errors.begin()->first > Step::display) return;
    const std::string& message = found.errors.begin()->second;
    if (message == session.dismissed_error) return;
    const float height =
        ImGui::CalcTextSize(message.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x - em(2)).y;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32(84, 28, 30, 255));
    ImGui::BeginChild("error", {0, min(height, em(10)) + em(2.6F)}, true);
    label(found.display ? "This is the last good picture, because:" : "There is no picture, because:", palette::bad);
    if (found.errors.begin()->first == Step::read) {
        ImGui::SameLine();
        if (ImGui::SmallButton("Dismiss")) session.dismissed_error = message;
    }
    paragraph(message);
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

void picture_column(Session& session) {
    error_banner(session);
    if (session.request.mesh.stage) return mesh_panel(session);
    picture_controls(session);
    if (const auto& diagnoses = session.found.diagnoses)
        for (const trace::Diagnosis& diagnosis : std::span(*diagnoses).first(min(diagnoses->size(), std::size_t{2})))
            paragraph(diagnosis.message, palette::marked);
    picture_panel(session);
}

void side_tabs(Session& session) {
    if (!ImGui::BeginTabBar("side")) return;
    const std::optional<SideTab> wanted = std::exchange(session.tab_to_show, std::nullopt);
    const auto tab = [&](const char* title, SideTab which, void (*panel)(Session&)) {
        if (!ImGui::BeginTabItem(title, nullptr, wanted == which ? ImGuiTabItemFlags_SetSelected : 0)) return;
        panel(session);
        ImGui::EndTabItem();
    };
    tab("Pixel history", SideTab::pixel, pixel_panel);
    tab("Draw state", SideTab::draw, draw_panel);
    ImGui::EndTabBar();
}

/// Two regions side by side, with a divider that can be dragged. The first takes `share` of the width.
void split(const char* id, float share, float height, const std::function<void()>& left,
           const std::function<void()>& right) {
    if (!ImGui::BeginTable(id, 2, ImGuiTableFlags_Resizable | ImGuiTableFlags_BordersInnerV)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, share);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1 - share);
    for (const auto& [name, region] : {std::pair{"left", &left}, std::pair{"right", &right}}) {
        ImGui::TableNextColumn();
        const ImVec2 size = {0, max(height - 2 * ImGui::GetStyle().CellPadding.y, 1.0F)};
        if (ImGui::BeginChild(name, size, false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse))
            (*region)();
        ImGui::EndChild();
    }
    ImGui::EndTable();
}

void panels(Session& session) {
    if (!session.found.listing || !session.found.display) return error_banner(session);
    const auto frame_and_stages = [&] {
        split(
            "frame and picture", 0.235F, ImGui::GetContentRegionAvail().y - em(12.8F), [&] { frame_panel(session); },
            [&] { picture_column(session); });
        ImGui::Separator();
        stage_strip(session);
    };
    split("main and side", 0.7F, ImGui::GetContentRegionAvail().y, frame_and_stages, [&] { side_tabs(session); });
}

}  // namespace

Interface::Interface(const Content& content, const Options& options, std::function<void()> wake)
    : analyst_(content, options, [this, wake = std::move(wake)] {
          if (!has_news_.exchange(true)) wake();
      }) {
    session_.found = analyst_.findings();
    session_.scale = options.scale > 0 ? options.scale : 1;
    session_.request.about = file_of(content);
    if (!options.compare.empty()) session_.compare_with(options.compare);
    reload_saved_files();
    analyst_.ask(asked_ = session_.request);
}

std::string Interface::title() const {
    const Content& content = *session_.found.content;
    const std::string name = content.title.empty() ? file_of(content).filename().string() : content.title;
    return name + (name.empty() ? "" : " - ") + "glassbox inspector";
}

int Interface::patience_ms() const {
    const bool has_files = !session_.request.about.empty() || session_.request.gpu_picture;
    if (session_.playing || session_.found.working_on) return play_interval.count();
    return has_files ? watch_interval.count() : 60'000;
}

bool Interface::reload_saved_files() {
    Request& request = session_.request;
    // A frame that failed to load may name files that the last good one did not.
    const bool failed = session_.found.errors.contains(Step::read);
    if (const auto now = std::tuple(session_.found.content, failed, request.gpu_picture); now != watched_) {
        watched_ = now;
        std::vector<std::filesystem::path> files = session_.found.content->frame.files;
        if (request.gpu_picture) files.push_back(*request.gpu_picture);
        watch_.watch(files, failed);
    }
    if (Clock::now() - last_watch_ < watch_interval / 2) return false;
    last_watch_ = Clock::now();

    const std::vector<std::filesystem::path> saved = watch_.saved();
    for (const std::filesystem::path& file : saved) {
        if (request.gpu_picture && file == *request.gpu_picture) {
            request.gpu_picture = std::make_shared<std::filesystem::path>(file);
        } else if (!request.about.empty()) {
            session_.open(request.about);
            session_.message = "Read again: " + file.filename().string() + " was saved";
        }
    }
    return !saved.empty();
}

void Interface::lay_out(ImageSize size, const Event* event) {
    using enum Event::Kind;
    if (event != nullptr) {
        if (event->kind == press || event->kind == key_down) session_.message.clear();
        if (event->kind == press) session_.begin_gesture();
        if (event->kind == close) session_.closed = true;
        if (event->kind == drop) session_.drop(event->text);
        session_.gui.feed(*event);
    }
    const Clock::time_point now = Clock::now();
    session_.gui.set_scale(session_.scale);
    session_.gui.begin_frame(size, std::chrono::duration<float>(now - std::exchange(last_layout_, now)).count());
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("inspector", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    if (event != nullptr && event->kind == key_down) press_key(session_, *event);
    menu_bar(session_);
    panels(session_);
    dialogs(session_);
    ImGui::End();
    ImGui::Render();
}

const Image* Interface::update(std::span<const Event> events, ImageSize size) {
    analyst_.hurry();
    const bool has_news = has_news_.exchange(false);
    if (has_news) session_.adopt(analyst_.findings());
    const bool reloads = reload_saved_files();
    const bool plays = session_.playing && Clock::now() >= next_play_step_ &&
                       (!session_.found.working_on || session_.found.working_on > Step::display);
    if (plays) session_.play_on(), next_play_step_ = Clock::now() + play_interval;
    if (events.empty() && !has_news && !reloads && !plays) return nullptr;

    // Laying out is cheap beside painting. So each event has a frame to itself, and none is lost however fast they
    // come.
    for (const Event& event : events) {
        const bool is_overtaken =
            &event != &events.back() && event.kind == Event::Kind::move && (&event + 1)->kind == event.kind;
        if (is_overtaken || event.kind == Event::Kind::repaint) continue;
        lay_out(size, &event);
        // ImGui finds out in one frame what the next must show, such as a new popup's size.
        if (event.kind != Event::Kind::move) lay_out(size);
    }
    lay_out(size);
    if (session_.request != asked_) {
        analyst_.ask(asked_ = session_.request);
        if (!session_.found.working_on) session_.found.working_on = Step::record;
    }
    lay_out(size);

    const Image& screen = session_.gui.paint();
    if (std::exchange(session_.wants_screenshot, false)) {
        session_.save(screen, "screenshot");
        lay_out(size);
        session_.gui.paint();
    }
    return &screen;
}

}  // namespace glassbox::inspector
