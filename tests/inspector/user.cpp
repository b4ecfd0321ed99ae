#include "tests/inspector/user.hpp"

#include "tools/inspector/gui/widgets.hpp"

namespace glassbox::testing {
namespace {

using inspector::Event;
using inspector::vec;

std::string without_spaces(std::string_view text) {
    std::string letters(text);
    std::erase(letters, ' ');
    return letters;
}

/// Calls visit(command, top left, bottom right) for each rectangle, which ImGui lists as a, b, c, a, c, d.
void for_each_rectangle(const auto& visit) {
    const ImDrawData& lists = *ImGui::GetDrawData();
    for (int number = 0; number < lists.CmdListsCount; ++number) {
        const ImDrawList& list = *lists.CmdLists[number];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
            const ImDrawIdx* index = list.IdxBuffer.Data + command.IdxOffset;
            for (unsigned i = 0; i + 5 < command.ElemCount; i += 3)
                if (index[i] == index[i + 3] && index[i + 2] == index[i + 4])
                    visit(command, vertices[index[i]], vertices[index[i + 2]]);
        }
    }
}

}  // namespace

User::User(const inspector::Content& content, const inspector::Options& options) : interface(content, options, [] {}) {
    interface.session().gui.write_clipboard = [this](const std::string& text) { clipboard = text; };
    send({});
}

void User::update(std::span<const Event> events) {
    const Image* painted = interface.update(events, size_);
    if (painted == nullptr) return;
    screen = *painted;

    // A letter is known by the corner of its glyph in the font's texture.
    std::map<std::pair<float, float>, char> glyphs;
    for (const ImFont* font : ImGui::GetIO().Fonts->Fonts)
        for (const ImFontGlyph& glyph : font->Glyphs)
            if (glyph.Visible && glyph.Codepoint < 128)
                glyphs[{glyph.U0, glyph.V0}] = static_cast<char>(glyph.Codepoint);
    letters_.clear();
    places_.clear();
    for_each_rectangle([&](const ImDrawCmd& command, const ImDrawVert& low, const ImDrawVert& high) {
        const auto glyph = glyphs.find({low.uv.x, low.uv.y});
        if (glyph == glyphs.end() || command.GetTexID() != ImGui::GetIO().Fonts->TexID) return;
        letters_ += glyph->second;
        places_.emplace_back((vec(low.pos) + vec(high.pos)) / 2);
    });
}

void User::wait_until(const std::function<bool()>& done) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    for (update({}); !done() || (patient && interface.session().found.working_on); update({})) {
        if (std::chrono::steady_clock::now() > limit) FAIL("gave up waiting; the screen says " << letters_);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void User::send(const std::vector<Event>& events) {
    update(events);
    wait_until([] { return true; });
}

void User::press(const std::string& key, bool control, bool shift) {
    send({{.kind = Event::Kind::key_down, .text = key, .control = control, .shift = shift},
          {.kind = Event::Kind::key_up, .text = key}});
}

void User::type(const std::string& text) {
    send({{.kind = Event::Kind::text, .text = text}});
    press("Return");
}

void User::click(const Vector2f& place) { drag(place, place); }

void User::drag(const Vector2f& from, const Vector2f& to) {
    using enum Event::Kind;
    send({{move, from}, {Event::Kind::press, from}, {move, to}, {release, to}});
}

void User::drop(const std::filesystem::path& file) { send({{.kind = Event::Kind::drop, .text = file}}); }

void User::resize(ImageSize size) {
    size_ = size;
    send({{Event::Kind::repaint}});
}

bool User::sees(std::string_view text) const {
    UNSCOPED_INFO("the screen says " << letters_);
    return letters_.find(without_spaces(text)) != std::string::npos;
}

Vector2f User::place_of(std::string_view text) const {
    CAPTURE(text);
    REQUIRE(sees(text));
    return floor(places_[letters_.rfind(without_spaces(text))]);
}

Vector2f User::place_of_pixel(int x, int y) {
    // The topmost image left of the side panel is the picture, or the part of it that is in view.
    const Image& picture = interface.session().found.display->picture;
    const Vector2f uv = Vector2f(x + 0.5, y + 0.5).cwiseQuotient(Vector2f(picture.width(), picture.height()));
    std::optional<Vector2f> place;
    float top = infinity;
    for_each_rectangle([&](const ImDrawCmd& command, const ImDrawVert& low, const ImDrawVert& high) {
        const bool is_beside_picture = low.pos.x > 0.68F * to_float(size_.width);
        if (command.GetTexID() == ImGui::GetIO().Fonts->TexID || is_beside_picture || low.pos.y >= top) return;
        top = low.pos.y;
        place =
            mix(vec(low.pos), vec(high.pos), Vector2f((uv - vec(low.uv)).cwiseQuotient(vec(high.uv) - vec(low.uv))));
    });
    REQUIRE(place);
    return floor(*place);
}

std::uint32_t User::color_of_pixel(int x, int y) {
    const Eigen::Vector2i place = place_of_pixel(x, y).cast<int>();
    return __builtin_bswap32(screen.word({place.x(), place.y()})) >> 8;
}

}  // namespace glassbox::testing
