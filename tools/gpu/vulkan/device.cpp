#include "tools/gpu/vulkan/device.hpp"

#include <algorithm>

namespace glassbox::gpu {
namespace {

vk::raii::Context open_vulkan_loader() {
    try {
        return {};
    } catch (const std::runtime_error&) {
        fail("cannot load Vulkan: install its loader and a driver (on Debian, libvulkan1 and mesa-vulkan-drivers)");
    }
}

vk::raii::Instance create_vulkan_instance(const vk::raii::Context& context) {
    const vk::ApplicationInfo application{.pApplicationName = "glassbox", .apiVersion = VK_API_VERSION_1_3};
    try {
        return {context, vk::InstanceCreateInfo{.pApplicationInfo = &application}};
    } catch (const vk::SystemError& error) {
        fail("cannot start Vulkan, for which a driver must be installed (on Debian, mesa-vulkan-drivers): ",
             error.what());
    }
}

std::vector<vk::raii::PhysicalDevice> physical_devices(const vk::raii::Instance& instance) {
    std::vector<vk::raii::PhysicalDevice> all = instance.enumeratePhysicalDevices(), sorted;
    using enum vk::PhysicalDeviceType;
    for (const vk::PhysicalDeviceType type : {eDiscreteGpu, eIntegratedGpu, eVirtualGpu, eOther, eCpu})
        for (const vk::raii::PhysicalDevice& device : all)
            if (device.getProperties().deviceType == type) sorted.push_back(device);
    return sorted;
}

std::string name_of_device(const vk::raii::PhysicalDevice& device) {
    if (device.getProperties().apiVersion < VK_API_VERSION_1_2) return device.getProperties().deviceName.data();
    vk::PhysicalDeviceDriverProperties driver;
    vk::PhysicalDeviceProperties2 all{.pNext = &driver};
    (*device).getProperties2(&all, *device.getDispatcher());
    return join_text(all.properties.deviceName.data(), driver.driverInfo[0] != 0 ? ", " : "", driver.driverInfo.data());
}

/// Switches on every feature that the replay can use and the device has.
vk::raii::Device create_logical_device(const vk::raii::PhysicalDevice& physical, std::uint32_t family,
                                       VulkanAbilities& abilities) {
    vk::PhysicalDeviceVulkan13Features version_1_3;
    vk::PhysicalDeviceFeatures2 features{.pNext = &version_1_3};
    const std::vector<vk::ExtensionProperties> offered = physical.enumerateDeviceExtensionProperties();
    std::vector<const char*> extensions;
    const auto add_if_offered = [&](std::string_view name, auto& extension_features) {
        if (std::ranges::none_of(offered, [&](const auto& one) { return name == one.extensionName.data(); })) return;
        extensions.push_back(name.data());
        extension_features.pNext = std::exchange(features.pNext, &extension_features);
    };
    vk::PhysicalDeviceDepthClipControlFeaturesEXT clip;
    vk::PhysicalDeviceProvokingVertexFeaturesEXT provoking;
    vk::PhysicalDeviceCustomBorderColorFeaturesEXT border;
    vk::PhysicalDeviceLineRasterizationFeaturesEXT lines;
    add_if_offered(VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME, clip);
    add_if_offered(VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME, provoking);
    add_if_offered(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME, border);
    add_if_offered(VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME, lines);
    (*physical).getFeatures2(&features, *physical.getDispatcher());
    abilities = {features.features,
                 clip.depthClipControl != 0,
                 provoking.provokingVertexLast != 0,
                 border.customBorderColors != 0,
                 lines.bresenhamLines != 0,
                 lines.rectangularLines != 0};

    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
    return {physical, vk::DeviceCreateInfo{.pNext = &features,
                                           .queueCreateInfoCount = 1,
                                           .pQueueCreateInfos = &queue,
                                           .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                           .ppEnabledExtensionNames = extensions.data()}};
}

}  // namespace

std::vector<std::string> VulkanDevice::names() {
    std::vector<std::string> names;
    try {
        const vk::raii::Context context = open_vulkan_loader();
        const vk::raii::Instance instance = create_vulkan_instance(context);
        for (const vk::raii::PhysicalDevice& device : physical_devices(instance))
            names.push_back(name_of_device(device));
    } catch (const std::runtime_error&) {
        return {};
    }
    return names;
}

VulkanDevice::VulkanDevice(std::size_t index)
    : context_(open_vulkan_loader()), instance_(create_vulkan_instance(context_)) {
    const std::vector<vk::raii::PhysicalDevice> devices = physical_devices(instance_);
    if (index >= devices.size()) fail("Vulkan has no device ", index);
    physical_ = devices[index];
    name_ = name_of_device(physical_);
    require(physical_.getProperties().apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3");

    const std::vector<vk::QueueFamilyProperties> families = physical_.getQueueFamilyProperties();
    std::uint32_t family = 0;
    while (family < families.size() && !(families[family].queueFlags & vk::QueueFlagBits::eGraphics)) ++family;
    require(family < families.size(), "a graphics queue");

    device_ = create_logical_device(physical_, family, abilities_);
    queue_ = device_.getQueue(family, 0);
    command_pool_ = device_.createCommandPool({.queueFamilyIndex = family});
}

vk::raii::DeviceMemory VulkanDevice::allocate(const vk::MemoryRequirements& needs,
                                              vk::MemoryPropertyFlags wanted) const {
    const vk::PhysicalDeviceMemoryProperties memory = physical_.getMemoryProperties();
    std::uint32_t type = 0;
    while (type < memory.memoryTypeCount &&
           ((needs.memoryTypeBits >> type & 1U) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted))
        ++type;
    require(type < memory.memoryTypeCount, "a suitable type of memory");
    return device_.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = type});
}

vk::raii::CommandBuffer VulkanDevice::record(const Recorder& recorder) const {
    vk::raii::CommandBuffer commands =
        std::move(device_.allocateCommandBuffers({.commandPool = *command_pool_, .commandBufferCount = 1})[0]);
    commands.begin({});
    recorder(commands);
    full_barrier(commands);
    commands.end();
    return commands;
}

void VulkanDevice::run(const vk::raii::CommandBuffer& commands) const {
    queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    queue_.waitIdle();
}

void full_barrier(const vk::raii::CommandBuffer& commands) {
    using enum vk::AccessFlagBits;
    using Stage = vk::PipelineStageFlagBits;
    const vk::MemoryBarrier barrier{.srcAccessMask = eMemoryWrite,
                                    .dstAccessMask = eMemoryRead | eMemoryWrite | eHostRead};
    commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {}, barrier, {}, {});
}

SharedBytes BufferArena::take(std::size_t size) {
    constexpr std::size_t block_size = 8 << 20, alignment = 256;  // the most that any use of a buffer may ask for
    if (blocks_.empty() || used_ + size >= blocks_.back().host.size()) {
        using enum vk::BufferUsageFlagBits;
        using enum vk::MemoryPropertyFlagBits;
        const std::size_t capacity = std::max(size, block_size);
        vk::raii::Buffer buffer = (*device_).createBuffer(
            {.size = capacity, .usage = eVertexBuffer | eIndexBuffer | eUniformBuffer | eTransferSrc | eTransferDst});
        vk::raii::DeviceMemory memory = device_.allocate(buffer.getMemoryRequirements(), eHostVisible | eHostCoherent);
        buffer.bindMemory(*memory, 0);
        auto* host = static_cast<std::byte*>(memory.mapMemory(0, capacity));
        blocks_.push_back({std::move(memory), std::move(buffer), {host, capacity}});
        used_ = 0;
    }
    const std::size_t offset = std::exchange(used_, (used_ + size + alignment - 1) / alignment * alignment);
    return {*blocks_.back().buffer, offset, blocks_.back().host.subspan(offset, size)};
}

SharedBytes BufferArena::copy_of(std::span<const std::byte> bytes) {
    const SharedBytes copy = take(bytes.size());
    std::ranges::copy(bytes, copy.host.begin());
    return copy;
}

}  // namespace glassbox::gpu
