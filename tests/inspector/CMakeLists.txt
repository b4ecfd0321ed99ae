if(NOT (GLASSBOX_INSPECTOR AND sdl2_FOUND AND imgui_FOUND))
  return()
endif()
glassbox_test(inspector glassbox_inspector glassbox_golden PkgConfig::imgui)
set_target_properties(test_inspector PROPERTIES UNITY_BUILD ON)

# The system's Python first, since that is the one that its package of Pillow is for.
find_program(GLASSBOX_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME inspector_window
  COMMAND ${GLASSBOX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py $<TARGET_FILE:glassbox_command>)
set_tests_properties(inspector_window PROPERTIES SKIP_RETURN_CODE 77)
