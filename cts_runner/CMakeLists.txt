find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED GLOBAL)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# RE2 has the syntax of the patterns in Mesa's lists, and matches all of them in one pass over a name.
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cts_runner ${sources})
target_link_libraries(cts_runner PRIVATE scoria_tool_support CLI11::CLI11 nlohmann_json::nlohmann_json
                                         pugixml::pugixml PkgConfig::RE2 Threads::Threads)

set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS SCORIA_VERSION="${PROJECT_VERSION}")

install(TARGETS cts_runner)
