find_package(CLI11 REQUIRED)

glassbox_sources(command_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(glassbox_command ${command_sources})
set_target_properties(glassbox_command PROPERTIES OUTPUT_NAME glassbox)
target_compile_definitions(glassbox_command PRIVATE GLASSBOX_VERSION="${PROJECT_VERSION}")
target_link_libraries(glassbox_command PRIVATE glassbox glassbox_options)
glassbox_share_precompiled_headers(glassbox_command)

# Apart, because CLI11 is slow to compile and the benchmark wants it too.
add_library(glassbox_options STATIC options/options.cpp)
target_compile_options(glassbox_options PRIVATE -O0)
target_link_libraries(glassbox_options PRIVATE CLI11::CLI11 glassbox_io)
