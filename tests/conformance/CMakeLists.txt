# Seeded frames of the conformance suite's kinds. Other suites use them too.
add_library(glassbox_random_frames STATIC random/random_frames.cpp)
target_link_libraries(glassbox_random_frames PUBLIC glassbox PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(glassbox_random_frames PRIVATE -O0)
target_compile_definitions(glassbox_random_frames PRIVATE GLASSBOX_CONFORMANCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

glassbox_test(conformance glassbox glassbox_random_frames glassbox_gpu)
