// A list of OpenGL calls, recorded once and made for each frame. Recording drops every call that would change nothing.
#pragma once

#include <functional>
#include <map>

#include "pipeline/pass.hpp"
#include "tools/gpu/opengl/context.hpp"

namespace glassbox::gpu {

class GlCommands {
public:
    void add(std::function<void()> call) { calls_.push_back(std::move(call)); }

    /// `function` is one of libepoxy's pointers, which changes on its first call.
    template <class... Parameters>
    void call(void (*&function)(Parameters...), std::type_identity_t<Parameters>... values) {
        add([&function, values...] { function(values...); });
    }

    /// A call that sets one piece of state, and one whose first argument says which piece.
    template <class... Parameters>
    void set(void (*&function)(Parameters...), std::type_identity_t<Parameters>... values) {
        if (changes(&function, 0, {static_cast<double>(values)...})) call(function, values...);
    }
    template <class... Parameters>
    void set_one(void (*&function)(GLuint, Parameters...), GLuint which, std::type_identity_t<Parameters>... values) {
        if (changes(&function, which, {static_cast<double>(values)...})) call(function, which, values...);
    }
    void enable(GLenum feature, bool on) {
        if (changes(&glEnable, feature, {on ? 1.0 : 0.0})) call(on ? glEnable : glDisable, feature);
    }

    /// Whether these values differ from the last that were given for the same `owner` and `which`.
    bool changes(const void* owner, std::size_t which, std::span<const double> values) {
        std::vector<double>& last = last_[{owner, which}];
        if (std::ranges::equal(last, values)) return false;
        last.assign(values.begin(), values.end());
        return true;
    }
    bool changes(const void* owner, std::size_t which, std::initializer_list<double> values) {
        return changes(owner, which, std::span(values));
    }

    void run() const {
        for (const auto& recorded : calls_) recorded();
    }

private:
    std::vector<std::function<void()>> calls_;
    std::map<std::pair<const void*, std::size_t>, std::vector<double>> last_;
};

/// From a table in the order of the enumeration.
template <class Enum, std::size_t size>
constexpr GLenum gl_enum(const GLenum (&table)[size], Enum value) {
    return table[static_cast<std::size_t>(value)];
}

/// GL_NEVER to GL_ALWAYS are in the order of Compare.
constexpr GLenum gl_compare(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

void record_convention(GlCommands& commands, Convention convention);
/// Lets a clear or a resolve reach every bit of the pass's targets.
void record_open_masks(GlCommands& commands, const Pass& pass);

/// All of State but the alpha test, which core OpenGL leaves to the fragment shader.
void record_state(GlCommands& commands, const GlContext& context, const Pass& pass, const Draw& draw);

}  // namespace glassbox::gpu
