// Where does a GPU's picture leave the frame's envelope?
#pragma once

#include "pipeline/pass.hpp"
#include "tools/golden/rule.hpp"

namespace glassbox::inspector {

class Judgement {
public:
    /// Renders the passes some dozens of times. A picture of another size than `output` is an Error.
    Judgement(std::span<const Pass> passes, const Image& output, const std::filesystem::path& file,
              const golden::ReferenceOptions& options);

    /// The GPU's value and the envelope at a pixel, in words.
    std::string describe_pixel(int x, int y) const;

    std::string file_name;
    golden::Verdict verdict;
    /// The GPU's picture, and marks to lay over it: red is outside the envelope, yellow a tile whose mean is, and blue
    /// different but inside.
    Image picture, marks;

private:
    golden::Picture actual_;
    golden::Golden golden_;
    std::optional<golden::Comparison> comparison_;
};

}  // namespace glassbox::inspector
