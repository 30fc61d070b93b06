# Mandelscope.app is put together when it is installed, so that the built program has the same path
# on every system.
set(contents Mandelscope.app/Contents)
configure_file(${CMAKE_CURRENT_LIST_DIR}/Info.plist.in Info.plist @ONLY)

install(TARGETS mandelscope DESTINATION ${contents}/MacOS)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/Info.plist DESTINATION ${contents})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/mandelscope.icns ${documents} DESTINATION ${contents}/Resources)
install(FILES ${PROJECT_BINARY_DIR}/mandelscope.1 DESTINATION ${contents}/Resources OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${contents}/Resources)

# This copies Homebrew's libraries into the bundle, with Apple's tools. That breaks their signatures,
# and Apple silicon runs nothing unsigned, so they are signed again, with no identity.
if(CMAKE_HOST_APPLE)
  install(CODE [[
    include(BundleUtilities)
    set(BU_CHMOD_BUNDLE_ITEMS ON)
    set(bundle "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/Mandelscope.app")
    fixup_bundle("${bundle}" "" "/opt/homebrew/lib;/usr/local/lib")
    execute_process(COMMAND codesign --force --deep --sign - "${bundle}" COMMAND_ERROR_IS_FATAL ANY)
  ]])
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME mandelscope-macos)
set(CPACK_INCLUDE_TOPLEVEL_DIRECTORY OFF)
