// A Vulkan 1.3 device with one queue, and memory on it. Simplicity comes before speed: every image stays in the
// general layout, and each submission is waited for.
#pragma once

// The loader is opened when it is first needed, so programs start as quickly without it. The rest halves compile time.
#define VK_NO_PROTOTYPES
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <functional>
#include <span>
#include <vulkan/vulkan_raii.hpp>

#include "raster/error.hpp"

namespace glassbox::gpu {

/// Features that only some frames need. All that the device has are switched on.
struct VulkanAbilities {
    vk::PhysicalDeviceFeatures core;
    bool depth_clip_control = false, provoking_vertex_last = false, custom_border_colors = false;
    bool bresenham_lines = false, rectangular_lines = false;
};

/// Bytes that the host and the device both see.
struct SharedBytes {
    vk::Buffer buffer;
    vk::DeviceSize offset = 0;
    std::span<std::byte> host;
};

class VulkanDevice {
public:
    /// Real GPUs come first. Without a driver there are none.
    static std::vector<std::string> names();
    explicit VulkanDevice(std::size_t index);

    const vk::raii::Device& operator*() const { return device_; }
    const vk::raii::PhysicalDevice& physical() const { return physical_; }
    const std::string& name() const { return name_; }
    const VulkanAbilities& can() const { return abilities_; }
    void require(bool has, std::string_view what) const {
        if (!has) fail("the frame needs ", what, ", which ", name_, " lacks");
    }

    vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags wanted) const;

    using Recorder = std::function<void(const vk::raii::CommandBuffer&)>;
    vk::raii::CommandBuffer record(const Recorder& recorder) const;
    /// Waits for the commands. Their writes are then visible to the host and to later commands.
    void run(const vk::raii::CommandBuffer& commands) const;
    void submit(const Recorder& recorder) const { run(record(recorder)); }

private:
    vk::raii::Context context_;
    vk::raii::Instance instance_;
    vk::raii::PhysicalDevice physical_ = nullptr;
    std::string name_;
    VulkanAbilities abilities_;
    vk::raii::Device device_ = nullptr;
    vk::raii::Queue queue_ = nullptr;
    vk::raii::CommandPool command_pool_ = nullptr;
};

/// Hands out parts of a few large buffers, since a device may allow no more than 4096 allocations.
class BufferArena {
public:
    explicit BufferArena(const VulkanDevice& device) : device_(device) {}

    SharedBytes take(std::size_t size);
    SharedBytes copy_of(std::span<const std::byte> bytes);

private:
    struct Block {
        vk::raii::DeviceMemory memory;
        vk::raii::Buffer buffer;
        std::span<std::byte> host;
    };

    const VulkanDevice& device_;
    std::vector<Block> blocks_;
    std::size_t used_ = 0;
};

/// Orders all that was recorded before it against all that follows.
void full_barrier(const vk::raii::CommandBuffer& commands);

}  // namespace glassbox::gpu
