file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(scoria_random_program STATIC ${sources})
use_standard_headers(scoria_random_program)
target_link_libraries(scoria_random_program PUBLIC scoria_ir)

scoria_test(random_program scoria_random_program)
