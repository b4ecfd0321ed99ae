// How any stage is checked: put the same cases to the student's and the real one, and look for a pattern in what
// differs.
#pragma once

#include "examples/exercises/stages.hpp"
#include "pipeline/shading/noise.hpp"
#include "pipeline/trace/words.hpp"

namespace glassbox::exercises {

/// Any stage's answer, as numbers.
using Answer = std::vector<double>;

/// Leaves room for sums in another order, and for filter weights that the real stage rounds to 1/256.
inline bool alike(const Answer& a, const Answer& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return abs(x - y) <= 0.005; });
}

/// The random choices of one case. Braces evaluate their items in order, so use it only in those, or in statements.
struct Dice {
    int seed, throws = 0;

    float between(float low, float high) { return random_between(low, high, seed, throws++); }
    int below(int count) { return truncate_to_int(between(0, to_float(count))); }
    template <class T>
    T pick(int count) {
        return static_cast<T>(below(count));
    }
};

template <class Case>
struct Exercise {
    /// A common slip. `explains` says whether it would give this wrong answer.
    struct Mistake {
        std::string advice;
        std::function<bool(const Case&, const Answer&)> explains;
    };

    std::string real_source;
    std::function<Case(Dice&)> make_case;
    std::function<Answer(const Case&)> real;
    std::function<std::string(const Case&)> describe;
    std::function<std::string(const Answer&)> spell = [](const Answer& answer) { return trace::tuple_text(answer); };
    std::vector<Mistake> mistakes = {};

    /// For a slip that answers another question: the real stage, given the case as `misread` changes it.
    void add_misreading(const std::string& advice, const std::function<void(Case&)>& misread) {
        mistakes.push_back({advice, [real = real, misread](Case changed, const Answer& given) {
                                misread(changed);
                                return alike(real(changed), given);
                            }});
    }

    Report check(const std::string& name, const std::function<Answer(const Case&)>& student) const {
        constexpr int cases = 2000;
        std::vector<std::pair<Case, Answer>> wrong;
        for (int seed = 0; seed < cases; ++seed) {
            Dice dice{seed};
            const Case question = make_case(dice);
            try {
                if (Answer given = student(question); !alike(given, real(question)))
                    wrong.emplace_back(question, std::move(given));
            } catch (const NotWrittenYet&) {
                return {Report::not_written, name + ": not written yet; see examples/exercises/my_stages.cpp\n"};
            } catch (const std::exception& error) {
                return {Report::wrong, join_text(name, ": ", error.what(), "\n  case:   ", describe(question), "\n")};
            }
        }
        if (wrong.empty()) return {Report::right, join_text(name, ": right in all ", cases, " cases\n")};

        // Name the slip that explains the most, if that is most of them, and show a case that it explains.
        std::string text = join_text(name, ": wrong in ", wrong.size(), " of ", cases, " cases\n"), likely;
        auto shown = wrong.begin();
        std::ptrdiff_t most = std::ssize(wrong) * 3 / 5;
        for (const Mistake& mistake : mistakes) {
            const auto explained = [&](const auto& each) { return mistake.explains(each.first, each.second); };
            if (const std::ptrdiff_t count = std::ranges::count_if(wrong, explained); count > most) {
                most = count;
                likely = "  likely: " + mistake.advice + "\n";
                shown = std::ranges::find_if(wrong, explained);
            }
        }
        return {Report::wrong,
                join_text(text, likely, "  case:   ", describe(shown->first), "\n  yours:  ", spell(shown->second),
                          "\n  real:   ", spell(real(shown->first)), "  (", real_source, ")\n")};
    }
};

}  // namespace glassbox::exercises
