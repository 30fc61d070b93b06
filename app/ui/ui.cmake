# The window: a folder for each feature. It is a library so that unit tests can link it.
file(GLOB_RECURSE ui_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(ms_ui STATIC ${ui_sources})
target_link_libraries(ms_ui PUBLIC mandelscope_options ms::bench ms::explore ms::export dear_imgui
                            PRIVATE glfw glad glm::glm nlohmann_json::nlohmann_json)
# windows.h defines macros such as `near`, which must not reach the other files of a batch.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/files/system_file_dialog.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mandelscope_embed(ms_ui font ${MANDELSCOPE_FONT})
mandelscope_embed(ms_ui icon ${PROJECT_SOURCE_DIR}/packaging/mandelscope.png)
mandelscope_embed(ms_ui picture_vert ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
mandelscope_embed(ms_ui picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
target_link_libraries(mandelscope PRIVATE ms_ui)
