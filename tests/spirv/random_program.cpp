#include "tests/spirv/random_program.hpp"

#include "raster/error.hpp"

namespace glassbox::test {
namespace {

/// The program's variables: four numbers, a short array and a long one, and a counter for each loop.
struct ProgramState {
    std::array<std::uint32_t, 4> v{};
    std::array<std::uint32_t, 5> few{};
    std::array<std::uint32_t, 40> many{};
    std::map<int, std::uint32_t> counters;
};
enum class Flow : std::uint8_t { onward, breaks, continues, returns, discards };

template <class Result>
struct Piece {
    std::string text;
    std::function<Result(ProgramState&)> run;
};
using Expression = Piece<std::uint32_t>;
using Condition = Piece<bool>;
using Statement = Piece<Flow>;

class ProgramMaker {
public:
    explicit ProgramMaker(int seed) : dice_(seed) {}

    RandomProgram make() {
        for (int i = 0; i < 3; ++i) {
            const Statement body = block(3);
            functions_.push_back(body);
            text_ += join_text("void f", i, "() ", body.text, "\n");
        }
        text_ +=
            "uvec4 program(uvec4 seed) {\n v = seed; few = uint[5](0u, 0u, 0u, 0u, 0u);\n"
            " for (int i = 0; i < 40; ++i) many[i] = 0u;\n f0(); f1(); f2();\n return v + few[v.x % 5u] + many[v.y % "
            "40u];\n}\n";
        return {text_, [functions = functions_](const auto& seed) -> std::optional<std::array<std::uint32_t, 4>> {
                    ProgramState state{seed};
                    for (const Statement& function : functions)
                        if (function.run(state) == Flow::discards) return {};
                    const std::uint32_t stored = state.few[state.v[0] % 5] + state.many[state.v[1] % 40];
                    for (std::uint32_t& number : state.v) number += stored;
                    return state.v;
                }};
    }

private:
    Expression expression(int depth = 2) {
        const int kind = dice_.below(depth == 0 ? 4 : 10);
        const auto k = static_cast<std::uint32_t>(dice_.below(9));
        if (kind == 0) return {join_text(k, "u"), [k](ProgramState&) { return k; }};
        if (kind == 1 && !loops_.empty()) {
            const int loop = loops_[k % loops_.size()];
            return {join_text("i", loop), [loop](ProgramState& s) { return s.counters[loop]; }};
        }
        if (kind <= 3) return {join_text("v[", k % 4, "]"), [k](ProgramState& s) { return s.v[k % 4]; }};
        const Expression a = expression(depth - 1), b = expression(depth - 1);
        const auto joined = [&](const char* sign, auto op) -> Expression {
            return {join_text("(", a.text, sign, b.text, ")"), [=](ProgramState& s) { return op(a.run(s), b.run(s)); }};
        };
        if (kind == 4) return {"few[" + a.text + " % 5u]", [a](ProgramState& s) { return s.few[a.run(s) % 5]; }};
        if (kind == 5) return {"many[" + a.text + " % 40u]", [a](ProgramState& s) { return s.many[a.run(s) % 40]; }};
        if (kind == 6) return joined(" ^ ", std::bit_xor<>{});
        return kind == 7 ? joined(" * 3u + ", [](auto x, auto y) { return x * 3 + y; }) : joined(" + ", std::plus<>{});
    }

    Condition condition() {
        const Expression a = expression(1);
        const auto every = static_cast<std::uint32_t>(2 + dice_.below(3));
        return {join_text(a.text, " % ", every, "u == 0u"), [=](ProgramState& s) { return a.run(s) % every == 0; }};
    }

    Statement assignment() {
        const Expression value = expression(), index = expression(1);
        const int kind = dice_.below(7);
        const std::string place = kind < 4    ? join_text("v[", kind, "]")
                                  : kind == 4 ? "v[" + index.text + " % 4u]"
                                  : kind == 5 ? "few[" + index.text + " % 5u]"
                                              : "many[" + index.text + " % 40u]";
        return {
            place + " += " + value.text + " + 1u;", [=](ProgramState& s) {
                const std::uint32_t i = index.run(s), added = value.run(s) + 1;
                (kind < 4 ? s.v[kind] : kind == 4 ? s.v[i % 4] : kind == 5 ? s.few[i % 5] : s.many[i % 40]) += added;
                return Flow::onward;
            }};
    }

    Statement branch(const Statement& yes, const Statement& no) {
        const Condition test = condition();
        return {"if (" + test.text + ") " + yes.text + " else " + no.text,
                [=](ProgramState& s) { return test.run(s) ? yes.run(s) : no.run(s); }};
    }

    Statement jump() {
        const auto plain = [](const char* text, Flow flow) {
            return Statement{text, [flow](ProgramState&) { return flow; }};
        };
        const Statement nothing = plain("{}", Flow::onward);
        const int kind = dice_.below(12);
        if (kind == 0) return branch(branch(plain("discard;", Flow::discards), nothing), nothing);
        if (kind < 3 || loops_.empty()) return branch(plain("return;", Flow::returns), nothing);
        return branch(kind < 8 ? plain("break;", Flow::breaks) : plain("continue;", Flow::continues), nothing);
    }

    /// Its bound is a constant, so that it unrolls, or differs from lane to lane.
    Statement loop(int depth) {
        const int id = next_loop_++;
        const Expression bound = expression(dice_.below(2) * 2);
        const bool tests_last = dice_.below(3) == 0;
        loops_.push_back(id);
        const Statement body = block(depth - 1);
        loops_.pop_back();
        const std::string i = join_text("i", id), limit = bound.text + " % 5u";
        return {tests_last ? join_text("{ uint ", i, " = 0u; do ", body.text, " while (++", i, " < ", limit, "); }")
                           : join_text("for (uint ", i, " = 0u; ", i, " < ", limit, "; ++", i, ") ", body.text),
                [=](ProgramState& s) {
                    for (std::uint32_t& n = s.counters[id] = 0; (tests_last && n == 0) || n < bound.run(s) % 5; ++n) {
                        const Flow flow = body.run(s);
                        if (flow == Flow::breaks) break;
                        if (flow >= Flow::returns) return flow;
                    }
                    return Flow::onward;
                }};
    }

    /// Case 0 falls through to case 1.
    Statement choice(int depth) {
        const Expression selector = expression(1);
        const std::array cases{block(depth - 1), block(depth - 1), block(depth - 1)};
        return {join_text("switch (", selector.text, " % 4u) { case 0u: ", cases[0].text, " case 1u: ", cases[1].text,
                          " break; default: ", cases[2].text, " }"),
                [=](ProgramState& s) {
                    const std::uint32_t chosen = selector.run(s) % 4;
                    Flow flow = cases[std::min(chosen, 2U)].run(s);
                    if (chosen == 0 && flow == Flow::onward) flow = cases[1].run(s);
                    return flow == Flow::breaks ? Flow::onward : flow;
                }};
    }

    Statement statement(int depth) {
        const int kind = dice_.below(depth == 0 ? 5 : 10);
        if (kind == 3) return jump();
        if (kind == 4 && !functions_.empty() && depth == 2) {
            return {"f0();", [callee = functions_[0]](ProgramState& s) {
                        return callee.run(s) == Flow::discards ? Flow::discards : Flow::onward;
                    }};
        }
        if (kind <= 4) return assignment();
        if (kind <= 6) return loop(depth);
        if (kind == 7) return choice(depth);
        const Statement yes = block(depth - 1);
        return branch(yes, block(depth - 1));
    }

    Statement block(int depth) {
        std::vector<Statement> statements(1 + dice_.below(3));
        std::string text = "{\n";
        for (Statement& each : statements) text += (each = statement(depth)).text + "\n";
        return {text + "}", [statements](ProgramState& s) {
                    for (const Statement& each : statements)
                        if (const Flow flow = each.run(s); flow != Flow::onward) return flow;
                    return Flow::onward;
                }};
    }

    Dice dice_;
    std::string text_ = "uvec4 v; uint few[5]; uint many[40];\n";
    std::vector<Statement> functions_;
    std::vector<int> loops_;
    int next_loop_ = 0;
};

}  // namespace

RandomProgram random_program(int seed) { return ProgramMaker(seed).make(); }

}  // namespace glassbox::test
