# The usual folders under a prefix, and a Debian package of them.
include(GNUInstallDirs)

install(TARGETS mandelscope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${documents} TYPE DOC)
install(FILES ${PROJECT_BINARY_DIR}/mandelscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
install(FILES mandelscope.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps)
install(FILES linux/mandelscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES linux/mandelscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Mandelscope contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Explores the Mandelbrot set to any depth on the processor or on any OpenCL
device, compares those devices, and makes posters and zoom videos.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1")
# apt installs whichever of these it has. NVIDIA's driver is only suggested, because it would bring
# a kernel module to machines that have no such card.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "mesa-opencl-icd, intel-opencl-icd, pocl-opencl-icd, ffmpeg, libvulkan1, zenity | kdialog")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS nvidia-opencl-icd)
