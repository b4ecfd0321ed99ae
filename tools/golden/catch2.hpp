// A matcher for Catch2 2 and 3, over check(). A failure prints the whole verdict.
//
//     CHECK_THAT(from_readback(bytes, size, {256, 256}), MatchesGolden("goldens/wall.golden"));
#pragma once

#ifndef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
#if __has_include(<catch2/matchers/catch_matchers.hpp>)
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif
#endif

#include "tools/golden/verdict.hpp"

namespace glassbox::golden {

#ifdef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
using PictureMatcher = Catch::MatcherBase<Picture>;
#else
using PictureMatcher = Catch::Matchers::MatcherBase<Picture>;
#endif

/// `expected` is a frame file, a golden or a picture. If it cannot be read, that fails the test, under `!` too.
class MatchesGolden : public PictureMatcher {
public:
    explicit MatchesGolden(const std::filesystem::path& expected, const CheckOptions& options = {})
        : name_(expected.string()), expectation_(expected, options) {}

    bool match(const Picture& actual) const override {
        const Verdict verdict = expectation_.judge(actual);
        last_verdict_ = join_text(verdict);
        forget_description(this);
        return verdict.match;
    }
    std::string describe() const override { return "matches " + name_ + "\n" + last_verdict_; }

private:
    /// Most releases of Catch2 keep a matcher's description, so one that is used twice would repeat its first verdict.
    template <class Self>
    static auto forget_description(const Self* self) -> decltype(self->m_cachedToString.clear()) {
        self->m_cachedToString.clear();
    }
    static void forget_description(const void* /*self*/) {}

    std::string name_;
    Expectation expectation_;
    mutable std::string last_verdict_;
};

}  // namespace glassbox::golden
