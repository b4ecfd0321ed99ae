// A shader's uniforms and textures: their names, and their places in one flat row of words.
// Loose uniforms, blocks, push constants and cbuffers are all alike here.
#pragma once

#include "pipeline/spirv/binary.hpp"

namespace glassbox::spirv {

/// Where something lies in its SPIR-V variable, such as "[2].m0" for the first member of the third element.
struct Origin {
    Id variable = 0;
    std::string path;
};

/// A number, vector or matrix, or an array of those. It has the name that OpenGL would give it.
struct Uniform {
    std::string name;
    Origin origin;
    NumberType type = NumberType::real;
    int first = 0, size = 0, element_size = 0;
    /// Not 0 for an HLSL matrix, which SPIR-V holds row after row.
    int hlsl_rows = 0;
    bool used = false;

    /// The word for the nth number that a user gives.
    int word_of(int n) const;
};

/// A texture, a sampler, or the two combined. Its handle is the index of its word.
struct Resource {
    std::string name;
    Origin origin;
    Id type = 0;
};

/// One way in which the code reads an image.
struct TextureUse {
    /// Handles. The sampler is -1 for a fetch or a size.
    int image = 0, sampler = -1;
    bool cube = false, arrayed = false, multisampled = false, compares = false;

    bool operator==(const TextureUse& other) const = default;
};

/// After the declared words come these, for each TextureUse.
enum class ImageFact : std::uint8_t { width, height, layers, levels, samples, count };

class Uniforms {
public:
    Uniforms() = default;
    Uniforms(const Binary& binary, const Source& source);

    int words() const { return static_cast<int>(defaults.size()); }
    int word_of(int texture, ImageFact fact) const {
        return words() + texture * static_cast<int>(ImageFact::count) + static_cast<int>(fact);
    }

    int texture_of(int word) const { return (word - words()) / static_cast<int>(ImageFact::count); }

    /// Writes the values that concern this shader, and flags their words in `given` unless that is null.
    void assign(const Bindings& bindings, std::uint32_t* to, std::uint8_t* given) const;
    /// True if assign() would write anything.
    bool concerns(const Bindings& bindings) const;
    /// The numbers as a user gives them, or in SPIR-V's order.
    std::vector<double> values_of(const Uniform& uniform, const std::uint32_t* from, bool as_given) const;
    const Uniform& at(int word) const;

    std::vector<Uniform> list;
    std::map<int, Resource> resources;
    /// Where each variable's words start.
    std::map<Id, int> starts;
    std::vector<std::uint32_t> defaults;
    std::vector<bool> has_default;

    // The translator fills these in.
    std::vector<TextureUse> textures;
    std::vector<bool> texture_used;
    /// Words that are read for certain and have no initialiser. Of an array with a computed index, the first element.
    std::vector<int> required;

private:
    /// What a name stands for: some uniforms in a row, less the first `skipped` numbers.
    struct Target {
        int first = 0, end = 0, skipped = 0;
        /// A block's member without the block. It may be meant for another stage, so a fuller name overrides it.
        bool short_name = false;
    };
    void assign(const std::string& name, const std::vector<double>& values, const Target& target, std::uint32_t* to,
                std::uint8_t* given) const;
    std::optional<Target> find(std::string_view name) const;
    void declare(const Binary& binary, Id type_id, const std::vector<std::string>& names, const Origin& origin);
    void initialise(const Binary& binary, Id constant, int first);

    std::string file_;
    bool has_short_names_ = false;
    std::multimap<std::string, Target, std::less<>> targets_;
};

bool is_storage_buffer(const Binary& binary, Id variable);

/// A word as the number that it stands for, and the reverse, which fails if an integer cannot hold the number.
double number_in(std::uint32_t word, NumberType type);
std::optional<std::uint32_t> word_for(double value, NumberType type);

}  // namespace glassbox::spirv
