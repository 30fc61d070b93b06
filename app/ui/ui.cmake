# The window. ms_ui_model is the part that needs neither GL nor Dear ImGui, for unit tests.
file(GLOB model_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/model/*.cpp)
add_library(ms_ui_model STATIC ${model_sources})
target_link_libraries(ms_ui_model PUBLIC mandelscope_options ms::io ms::device)

file(GLOB ui_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp
                                       ${CMAKE_CURRENT_LIST_DIR}/panels/*.cpp)
add_library(ms_ui STATIC ${ui_sources})
target_link_libraries(ms_ui PUBLIC ms_ui_model
                            PRIVATE dear_imgui glfw glad glm::glm nlohmann_json::nlohmann_json)
foreach(library present probe render export bench)
  if(TARGET ms::${library})
    target_link_libraries(ms_ui PRIVATE ms::${library})
  endif()
endforeach()
mandelscope_embed(ms_ui font ${MANDELSCOPE_FONT})
mandelscope_embed(ms_ui picture_vert ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
mandelscope_embed(ms_ui picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
target_link_libraries(mandelscope PRIVATE ms_ui)
