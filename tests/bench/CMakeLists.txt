add_library(glassbox_twins STATIC twins.cpp)
target_link_libraries(glassbox_twins PUBLIC glassbox)
glassbox_share_precompiled_headers(glassbox_twins)

add_executable(glassbox-bench main.cpp room.cpp)
target_link_libraries(glassbox-bench PRIVATE glassbox_twins glassbox_input glassbox_cli11 glassbox_gpu)
glassbox_share_precompiled_headers(glassbox-bench)
