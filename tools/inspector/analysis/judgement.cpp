#include "tools/inspector/analysis/judgement.hpp"

#include "pipeline/io/pictures.hpp"
#include "pipeline/trace/words.hpp"
#include "tools/golden/passes.hpp"

namespace glassbox::inspector {

Judgement::Judgement(std::span<const Pass> passes, const Image& output, const std::filesystem::path& file,
                     const golden::ReferenceOptions& options)
    : file_name(file.filename()), actual_(golden::read_picture(file)) {
    if (actual_.width != output.width() || actual_.height != output.height()) {
        fail(file.string(), ": this picture is ", actual_.width, "x", actual_.height, ", but the frame's is ",
             output.width(), "x", output.height());
    }
    golden_ = golden::make_golden(passes, output, options);
    verdict = golden::judge(golden_, actual_);
    if (!verdict.misfit.empty()) fail(file.string(), ": ", verdict.misfit);
    comparison_.emplace(golden_, actual_);

    picture = to_picture(load_picture(file));
    for (std::uint32_t& pixel : picture.words()) pixel |= 0xff000000;
    marks = Image(Format::rgba8unorm, output.width(), output.height());
    constexpr std::uint32_t red = 0xff2828ff, yellow = 0x8020d0ff, blue = 0x70ff9030;
    for (std::size_t i = 0; i < actual_.pixels.size(); ++i) {
        const golden::Standing standing = comparison_->standing(i);
        marks.plane()[i] = standing.outlier ? red : standing.differs ? blue : 0;
    }
    for (const golden::Position& tile : verdict.bad_tiles)
        for (int y = tile.y; y < min(tile.y + golden::tile_size, marks.height()); ++y)
            for (int x = tile.x; x < min(tile.x + golden::tile_size, marks.width()); ++x)
                if (marks.word({x, y}) != red) marks.word({x, y}) = yellow;
}

std::string Judgement::describe_pixel(int x, int y) const {
    const std::size_t i = actual_.index(x, y);
    const auto text = [](const golden::Pixel& pixel) { return trace::tuple_text(Vector4f(pixel.data())); };
    return join_text("GPU ", text(comparison_->actual().pixels[i]),
                     comparison_->standing(i).outlier ? " is outside " : " is within a step of ",
                     text(comparison_->low(i)), " to ", text(comparison_->high(i)));
}

}  // namespace glassbox::inspector
