# These are apart from the driver's other tests because they link the window systems, which the driver must not need.
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDOW_CLIENTS REQUIRED IMPORTED_TARGET x11 x11-xcb xcb wayland-client)
pkg_get_variable(scanner wayland-scanner wayland_scanner)
pkg_get_variable(protocols wayland-protocols pkgdatadir)

set(fullscreen_shell ${protocols}/unstable/fullscreen-shell/fullscreen-shell-unstable-v1.xml)
add_custom_command(
  OUTPUT fullscreen_shell.h fullscreen_shell.c
  COMMAND ${scanner} client-header ${fullscreen_shell} fullscreen_shell.h
  COMMAND ${scanner} private-code ${fullscreen_shell} fullscreen_shell.c
  VERBATIM)
add_custom_target(scoria_fullscreen_shell DEPENDS fullscreen_shell.h fullscreen_shell.c)

scoria_test(wsi scoria_driver_fixture scoria_tool_support PkgConfig::WINDOW_CLIENTS PNG::PNG)
target_sources(wsi_test PRIVATE presenting.cpp fullscreen_shell.c ${PROJECT_SOURCE_DIR}/cts_runner/deqp/process.cpp
                                ${PROJECT_SOURCE_DIR}/cts_runner/data/text.cpp)
set_property(SOURCE fullscreen_shell.c PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(wsi_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(wsi_test PRIVATE LIST_DEVICES="$<TARGET_FILE:list_devices>"
                                            SCORIA_LIBRARY="$<TARGET_FILE:scoria_icd>")
add_dependencies(wsi_test scoria_fullscreen_shell list_devices)
