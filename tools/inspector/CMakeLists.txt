# The library always exists. Without SDL2 and Dear ImGui, its functions only say that these are missing.
add_library(glassbox_inspector STATIC orbit_camera.cpp)
add_library(glassbox::inspector ALIAS glassbox_inspector)
target_link_libraries(glassbox_inspector PUBLIC glassbox)
glassbox_share_precompiled_headers(glassbox_inspector)

option(GLASSBOX_INSPECTOR "Build the inspector if SDL2 and Dear ImGui are found" ON)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sdl2 sdl2>=2.0.18)
pkg_check_modules(imgui IMPORTED_TARGET GLOBAL imgui)
if(NOT (GLASSBOX_INSPECTOR AND sdl2_FOUND AND imgui_FOUND))
  target_sources(glassbox_inspector PRIVATE absent/absent.cpp)
  return()
endif()

# Only SDL2's headers are needed: the library is loaded when a window opens.
add_library(glassbox_window STATIC window.cpp animate.cpp)
target_include_directories(glassbox_window SYSTEM PRIVATE ${sdl2_INCLUDE_DIRS})
target_compile_definitions(glassbox_window PRIVATE
  GLASSBOX_SDL_LIBRARY="$<IF:$<PLATFORM_ID:Darwin>,${sdl2_LIBDIR}/libSDL2.dylib,libSDL2-2.0.so.0>")
target_link_libraries(glassbox_window PRIVATE glassbox_inspector ${CMAKE_DL_LIBS})
glassbox_share_precompiled_headers(glassbox_window)

target_sources(glassbox_inspector PRIVATE inspector.cpp)
target_link_libraries(glassbox_inspector PRIVATE glassbox_window)
