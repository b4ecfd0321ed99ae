glassbox_test(golden glassbox_golden glassbox_io)

add_executable(test_golden_backend backend/matcher_test.cpp)
set_target_properties(test_golden_backend PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_golden_backend PRIVATE glassbox_test_main glassbox::golden)
target_compile_options(test_golden_backend PRIVATE -O0)
target_compile_definitions(test_golden_backend PRIVATE GLASSBOX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME golden_backend COMMAND test_golden_backend)

add_executable(write_random_frames frames_tool/main.cpp)
set_target_properties(write_random_frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(write_random_frames PRIVATE glassbox_random_frames)
glassbox_share_precompiled_headers(write_random_frames)

# The system's Python first, since that is the one that its packages of numpy and PIL are for.
find_program(GLASSBOX_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(suite compare drivers report)
  add_test(NAME golden_${suite} COMMAND ${GLASSBOX_PYTHON} -B -m unittest -v ${suite}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(golden_${suite} PROPERTIES ENVIRONMENT GLASSBOX=$<TARGET_FILE:glassbox_command>)
endforeach()
