// From a .gltf or .glb to tinygltf's structs, and the bytes behind them.
#include <cstring>

#include "pipeline/io/files.hpp"
#include "pipeline/io/gltf.hpp"

namespace glassbox::gltf {
namespace {

template <class T>
T load_number(const void* bytes) {
    T number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

std::uint32_t load_unsigned(const unsigned char* bytes, std::size_t size) {
    return size == 1 ? *bytes : size == 2 ? load_number<std::uint16_t>(bytes) : load_number<std::uint32_t>(bytes);
}

std::size_t component_size(int type) {
    if (type < TINYGLTF_COMPONENT_TYPE_BYTE || type > TINYGLTF_COMPONENT_TYPE_FLOAT ||
        type == TINYGLTF_COMPONENT_TYPE_INT)
        fail("glTF has no componentType ", type);
    return tinygltf::GetComponentSizeInBytes(type);
}

/// Checks that `count` elements lie inside a buffer view, and returns the first.
const unsigned char* elements_in(const File& file, int view, std::size_t offset, std::size_t count, std::size_t stride,
                                 std::size_t size) {
    const std::span<const unsigned char> bytes = file.view_bytes(view);
    if (offset > bytes.size() || (count > 0 && (count - 1) * stride + size > bytes.size() - offset)) {
        fail("its ", count, " elements of ", size, " bytes, from byte ", offset, ", run past the end of bufferViews[",
             view, "], which has ", bytes.size(), " bytes");
    }
    return bytes.data() + offset;
}

/// The JSON chunk of a .glb. tinygltf trusts the lengths around it too far.
std::span<char> json_chunk(std::span<char> glb, const std::string& name) {
    constexpr std::size_t header = 12, chunk_header = 8;
    const auto word = [&](std::size_t at) -> std::size_t { return load_number<std::uint32_t>(glb.data() + at); };
    if (glb.size() < header + chunk_header) fail(name, ": the file is truncated: it ends inside its header");
    if (word(4) != 2) fail(name, ": this is version ", word(4), " of binary glTF; only version 2 is supported");
    if (word(8) > glb.size()) fail(name, ": the file is truncated: it has ", glb.size(), " of its ", word(8), " bytes");
    for (std::size_t at = header; at == header || at < word(8); at += chunk_header + word(at))
        if (at + chunk_header > word(8) || at + chunk_header + word(at) > word(8))
            fail(name, ": the chunk at byte ", at, " runs past the end of the file");
    return glb.subspan(header + chunk_header, word(header));
}

/// tinygltf reads each + in a uri as a space.
std::filesystem::path file_of_uri(const File& file, std::string name) {
    const std::filesystem::path path = resolve_path(file.path.parent_path(), name);
    std::ranges::replace(name, ' ', '+');
    const std::filesystem::path with_pluses = resolve_path(file.path.parent_path(), name);
    std::error_code unused;
    return !exists(path, unused) && exists(with_pluses, unused) ? with_pluses : path;
}

bool read_uri(std::vector<unsigned char>* bytes, std::string* problem, const std::string& name, void* context) {
    File& file = *static_cast<File*>(context);
    try {
        const std::filesystem::path path = file_of_uri(file, name);
        if (std::error_code unused; is_other(status(path, unused)))
            fail(path.string(), ": this is not an ordinary file");
        const std::string text = read_file(path);
        bytes->assign(text.begin(), text.end());
        file.files_read.push_back(path);
        return true;
    } catch (const Error& error) {
        *problem = error.what();
        return false;
    }
}

/// Decoding waits until it is known which images are used. Those in buffer views have not been bounds-checked yet.
bool keep_image(tinygltf::Image* image, int index, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                int /*height*/, const unsigned char* bytes, int size, void* context) {
    if (image->bufferView == -1 && size > 0)
        static_cast<File*>(context)->image_bytes[index].assign(bytes, bytes + size);
    return true;
}

template <class Callbacks = tinygltf::FsCallbacks>
Callbacks file_callbacks(File& file) {
    Callbacks callbacks{};
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.ReadWholeFile = read_uri;
    callbacks.WriteWholeFile = tinygltf::WriteWholeFile;
    // Newer releases ask a file's size first, only to set a limit, which read_file() does too.
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
            *size = 1;
            return true;
        };
    }
    callbacks.user_data = &file;
    return callbacks;
}

}  // namespace

File parse(const std::filesystem::path& path) {
    const std::string name = path.string();
    std::string bytes = read_file(path);
    const bool binary = bytes.starts_with("glTF");
    prepare_json(binary ? json_chunk(bytes, name) : std::span(bytes), name);

    File file{.path = path, .files_read = {path}};
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(file_callbacks(file));
    parser.SetImageLoader(keep_image, &file);
    std::string problem, warnings;
    const auto size = static_cast<unsigned>(bytes.size());
    bool parsed = false;
    try {
        parsed = binary ? parser.LoadBinaryFromMemory(&file.model, &problem, &warnings,
                                                      reinterpret_cast<const unsigned char*>(bytes.data()), size)
                        : parser.LoadASCIIFromString(&file.model, &problem, &warnings, bytes.data(), size, "");
    } catch (const std::logic_error&) {
        problem = "a buffer or an image is empty";
    }
    if (!parsed) {
        std::ranges::replace(problem, '\n', ' ');
        fail(name, ": ", problem.substr(0, min(problem.find_last_not_of(' ') + 1, 400U)));
    }
    return file;
}

std::span<const unsigned char> File::view_bytes(int buffer_view) const {
    const tinygltf::BufferView& view = item(model.bufferViews, buffer_view, "bufferViews");
    return within("bufferViews", buffer_view, [&] {
        const std::span<const unsigned char> buffer = item(model.buffers, view.buffer, "buffers").data;
        if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
            fail("its ", view.byteLength, " bytes, from byte ", view.byteOffset, ", run past the end of buffers[",
                 view.buffer, "], which has ", buffer.size());
        }
        return buffer.subspan(view.byteOffset, view.byteLength);
    });
}

ModelPicture read_picture(File& file, int image) {
    const tinygltf::Image& entry = item(file.model.images, image, "images");
    return within("images", image, [&] {
        ModelPicture picture{entry.uri.empty() ? join_text("images[", image, "]") : entry.uri,
                             std::move(file.image_bytes[image])};
        if (entry.bufferView != -1) {
            const std::span<const unsigned char> bytes = file.view_bytes(entry.bufferView);
            picture.bytes.assign(bytes.begin(), bytes.end());
        }
        if (picture.bytes.empty())
            fail(entry.uri.empty() ? "it" : "the file '" + entry.uri.substr(0, 200) + "'",
                 " is missing, unreadable or empty");
        return picture;
    });
}

std::vector<double> extension_numbers(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                      const std::string& key) {
    const auto found = extensions.find(extension);
    if (found == extensions.end() || !found->second.Has(key)) return {};
    const tinygltf::Value& value = found->second.Get(key);
    std::vector<double> numbers;
    for (const tinygltf::Value& number : value.IsArray() ? value.Get<tinygltf::Value::Array>() : std::vector{value}) {
        if (!number.IsNumber()) fail("'", key, "' of ", extension, " must hold numbers");
        numbers.push_back(number.GetNumberAsDouble());
    }
    return numbers;
}

int extension_index(const tinygltf::ExtensionMap& extensions, const std::string& extension, const std::string& key) {
    const std::vector<double> numbers = extension_numbers(extensions, extension, key);
    if (numbers.empty()) return -1;
    if (numbers.size() != 1 || !(numbers[0] >= 0 && numbers[0] < 1e9))
        fail("'", key, "' of ", extension, " must be an index");
    return static_cast<int>(numbers[0]);
}

Accessor::Accessor(const File& file, int index, int least, int most) {
    const tinygltf::Accessor& accessor = item(file.model.accessors, index, "accessors");
    within("accessors", index, [&] {
        type_ = accessor.componentType;
        component_size_ = component_size(type_);
        components_ = tinygltf::GetNumComponentsInType(accessor.type);
        normalized_ = accessor.normalized;
        count_ = accessor.count;
        if (components_ < least || components_ > most)
            fail("its elements have ", components_, " components, but ", most, " are needed here");
        if (count_ > max_model_indices) fail("its count is ", count_, "; the limit is ", max_model_indices);

        const std::size_t size = component_size_ * components_;
        if (accessor.bufferView != -1) {
            const std::size_t given_stride =
                item(file.model.bufferViews, accessor.bufferView, "bufferViews").byteStride;
            stride_ = given_stride == 0 ? size : given_stride;
            if (stride_ < size) fail("its elements have ", size, " bytes, but its byteStride is only ", stride_);
            data_ = elements_in(file, accessor.bufferView, accessor.byteOffset, count_, stride_, size);
        }
        if (accessor.sparse.isSparse) read_sparse(file, accessor);
    });
}

void Accessor::read_sparse(const File& file, const tinygltf::Accessor& accessor) {
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    if (count > count_) fail("it has ", sparse.count, " sparse values for ", count_, " elements");
    const std::size_t index_size = component_size(sparse.indices.componentType), size = component_size_ * components_;
    const unsigned char* indices =
        elements_in(file, sparse.indices.bufferView, sparse.indices.byteOffset, count, index_size, index_size);
    sparse_values_ = elements_in(file, sparse.values.bufferView, sparse.values.byteOffset, count, size, size);
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t index = load_unsigned(indices + i * index_size, index_size);
        if (index >= count_ || (i > 0 && index <= sparse_indices_.back()))
            fail("its sparse indices must increase and stay below ", count_, ", but number ", i, " is ", index);
        sparse_indices_.push_back(index);
    }
}

const unsigned char* Accessor::address(std::size_t element) const {
    static constexpr std::array<unsigned char, 64> zeros = {};
    const auto replaced = std::ranges::lower_bound(sparse_indices_, element);
    if (replaced != sparse_indices_.end() && *replaced == element)
        return sparse_values_ + (replaced - sparse_indices_.begin()) * component_size_ * components_;
    return data_ != nullptr ? data_ + element * stride_ : zeros.data();
}

std::uint32_t Accessor::integer(std::size_t element, int component) const {
    if (type_ == TINYGLTF_COMPONENT_TYPE_FLOAT) fail("indices and joints must be integers, not floats");
    return load_unsigned(address(element) + component * component_size_, component_size_);
}

void Accessor::read(std::size_t element, float* components) const {
    const unsigned char* bytes = address(element);
    const auto convert = [&]<class T>(T /*type*/) {
        for (int i = 0; i < components_; ++i) {
            const auto value = static_cast<float>(load_number<T>(bytes + i * sizeof(T)));
            components[i] = normalized_ && std::integral<T>
                                ? max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0F)
                                : value;
        }
    };
    switch (type_) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return convert(std::int8_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return convert(std::uint8_t{});
        case TINYGLTF_COMPONENT_TYPE_SHORT: return convert(std::int16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return convert(std::uint16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return convert(std::uint32_t{});
        default: return convert(float{});
    }
}

}  // namespace glassbox::gltf
