# The student's own stages, and the program that checks them against the real ones.
add_library(glassbox_exercises STATIC checks.cpp)
target_link_libraries(glassbox_exercises PUBLIC glassbox)
glassbox_share_precompiled_headers(glassbox_exercises)

add_executable(check_my_stages my_stages.cpp main.cpp)
target_link_libraries(check_my_stages PRIVATE glassbox_exercises glassbox_cli11)
glassbox_share_precompiled_headers(check_my_stages)
set_source_files_properties(my_stages.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g;-Wno-error" SKIP_PRECOMPILE_HEADERS ON)
