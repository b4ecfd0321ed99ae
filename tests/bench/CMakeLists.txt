add_library(glassbox_twins STATIC twins.cpp)
target_link_libraries(glassbox_twins PUBLIC glassbox)
glassbox_share_precompiled_headers(glassbox_twins)

add_executable(glassbox-bench main.cpp room.cpp)
target_link_libraries(glassbox-bench PRIVATE glassbox_twins glassbox_input glassbox_cli11 glassbox_gpu)
glassbox_share_precompiled_headers(glassbox-bench)

# Small workloads that between them use every twin must look as they do on Mesa. No time is judged.
add_test(NAME workloads COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bench.py --build ${PROJECT_BINARY_DIR} --parts ratios
  --size 480x270 --frames 1 --system-mesa-only --workloads particles foliage msaa pbr stencil_volumes grass post)
set_tests_properties(workloads PROPERTIES SKIP_REGULAR_EXPRESSION "llvmpipe was not found;No module named '(numpy|PIL)'")
