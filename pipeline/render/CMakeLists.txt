glassbox_sources(render_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(glassbox_render STATIC ${render_sources})
target_link_libraries(glassbox_render PUBLIC glassbox_core)
glassbox_share_precompiled_headers(glassbox_render)
