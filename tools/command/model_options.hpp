#pragma once

#include "pipeline/io/model_frame.hpp"
#include "tools/command/command.hpp"

namespace glassbox::command {

struct ModelArguments {
    /// But for the size, image and threads, which frame files have too.
    ModelOptions options;
    /// The name of an option that was given.
    std::string last_given;

    /// For an input that is no model.
    void check_none_given(const std::string& input) const;
};

void add_model_options(std::vector<Option>& options, ModelArguments& arguments);

}  // namespace glassbox::command
