# The program that glassbox-debug builds from one source file: unoptimised, and linked to the optimised library.
# The launcher writes a line into program.cpp that includes the file, so choosing another needs no new configuration.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(program ${PROJECT_BINARY_DIR}/debug/program.cpp)
if(NOT EXISTS ${program})
  file(WRITE ${program} "int main() {}\n")
endif()
add_executable(debug_program EXCLUDE_FROM_ALL ${program})
set_target_properties(debug_program PROPERTIES
  OUTPUT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/debug EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(debug_program PRIVATE -O0 -g -UNDEBUG -DEIGEN_NO_DEBUG -U_FORTIFY_SOURCE -Wno-error
  $<$<CXX_COMPILER_ID:Clang>:-fstandalone-debug>)
target_link_libraries(debug_program PRIVATE glassbox::glassbox)
target_precompile_headers(debug_program PRIVATE <glassbox/glassbox.hpp>)
