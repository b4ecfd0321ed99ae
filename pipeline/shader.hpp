// A shader maps a batch of inputs to a batch of outputs. The pipeline knows no more of it than this file,
// so it is compiled once, and a C++ struct (cpp_shader.hpp) or a SPIR-V module is just one more shader.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "pipeline/signature.hpp"
#include "raster/texture.hpp"

namespace glassbox {

/// A packet is one Real: a single invocation as floats, sixteen as Lanes. A batch has at most this many.
inline constexpr int max_batch_packets = 8;

/// A table of numbers with a row for each slot and a column for each packet.
template <class Real>
struct Slots {
    Real* data = nullptr;
    int stride = 1;

    GLASSBOX_INLINE Real& operator()(int slot, int packet = 0) const { return data[slot * stride + packet]; }
    GLASSBOX_INLINE Real& operator[](int slot) const { return (*this)(slot); }
    /// The part of the table that starts at this slot and packet.
    GLASSBOX_INLINE Slots from(int slot, int packet = 0) const { return {&(*this)(slot, packet), stride}; }
    GLASSBOX_INLINE operator Slots<const Real>() const { return {data, stride}; }
};

/// Follows one invocation of a batch of floats.
class ShaderWatcher {
public:
    virtual ~ShaderWatcher() = default;

    /// These bracket the one run of that invocation which counts. In a C++ shader, no other runs between them;
    /// a SPIR-V shader lends the probe to the samplers for that invocation alone.
    virtual void begin() {}
    virtual void end() {}

    virtual bool wants_lines() const { return false; }
    /// A line of GLSL or HLSL has given a variable this value.
    virtual void line(std::string_view /*file*/, int /*number*/, std::string_view /*variable*/,
                      std::span<const double> /*value*/) {}

    int invocation = 0;
};

/// For a shader that needs quads, each four invocations are the pixels (0,0) (1,0) (0,1) (1,1) of one.
/// A geometry shader finds input vertex v at slot v * inputs.slots, and writes through a StripWriter.
template <class Real>
struct Batch {
    Slots<const Real> in;
    Slots<Real> out;
    /// The lanes past this in the last packet hold anything, and their results are ignored.
    int invocations = 0;
    ShaderWatcher* watcher = nullptr;

    int packets() const { return (invocations + width_of<Real> - 1) / width_of<Real>; }
};

/// Uniform values and textures, by name. Matrices go by column.
struct Bindings {
    std::map<std::string, std::vector<double>, std::less<>> uniforms;
    std::map<std::string, Texture, std::less<>> textures;
};

/// Code together with its uniforms and textures. It never changes, and many threads run it at once.
class Shader {
public:
    virtual ~Shader() = default;

    virtual const ShaderInfo& info() const = 0;
    virtual void run(const Batch<float>& batch) const = 0;
    virtual void run(const Batch<Lanes>& batch) const = 0;

    /// The values that it uses, and a copy of it in which those named in `changes` are replaced.
    virtual Bindings bindings() const = 0;
    virtual std::shared_ptr<const Shader> rebound(const Bindings& changes) const = 0;

    /// Every texture that it may read, so that a draw can be checked quickly.
    virtual std::span<const std::pair<std::string, Texture>> textures() const = 0;
};

using ShaderPointer = std::shared_ptr<const Shader>;

}  // namespace glassbox
