# The documents that are installed, and the Debian package that `cpack` makes of all that is installed.

string(TOLOWER ${PROJECT_NAME} CPACK_PACKAGE_NAME)
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_PACKAGE_NAME})
install(DIRECTORY docs/ DESTINATION ${documents})
install(FILES LICENSE DESTINATION ${documents} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Scoria authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Vulkan driver that needs no GPU")
set(CPACK_PACKAGE_DESCRIPTION "Scoria compiles SPIR-V with its own compiler, and runs it on x86-64 processors
with AVX2. This package has the driver, the scoria tool, which inspects shaders
and pipeline caches, and cts_runner, which runs the conformance suite.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# dpkg-shlibdeps cannot see the libraries that are opened at run time. Debian names Zydis's package after its release.
find_package(zydis REQUIRED)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, libzydis${zydis_VERSION_MAJOR}.${zydis_VERSION_MINOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libxcb1, libxcb-shm0, libx11-xcb1, libwayland-client0 (>= 1.20)")
include(CPack)
