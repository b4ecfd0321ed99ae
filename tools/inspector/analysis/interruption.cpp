#include "tools/inspector/analysis/interruption.hpp"

namespace glassbox::inspector {
namespace {

class InterruptibleShader final : public Shader {
public:
    InterruptibleShader(ShaderPointer inner, const std::atomic<bool>& stop) : inner_(std::move(inner)), stop_(stop) {}

    void run(const Batch<float>& batch) const override { unless_stopped().run(batch); }
    void run(const Batch<Lanes>& batch) const override { unless_stopped().run(batch); }

    const ShaderInfo& info() const override { return inner_->info(); }
    Bindings bindings() const override { return inner_->bindings(); }
    ShaderPointer rebound(const Bindings& changes) const override {
        return std::make_shared<InterruptibleShader>(inner_->rebound(changes), stop_);
    }
    std::span<const std::pair<std::string, Texture>> textures() const override { return inner_->textures(); }

private:
    const Shader& unless_stopped() const {
        if (stop_.load(std::memory_order_relaxed)) throw Interrupted{};
        return *inner_;
    }

    ShaderPointer inner_;
    const std::atomic<bool>& stop_;
};

}  // namespace

Program interruptible(const Program& program, const std::atomic<bool>& stop) {
    const auto wrap = [&](const ShaderPointer& shader) -> ShaderPointer {
        return std::make_shared<InterruptibleShader>(shader, stop);
    };
    return {wrap(program.vertex()), program.geometry(), wrap(program.fragment())};
}

}  // namespace glassbox::inspector
