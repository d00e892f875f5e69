add_library(scoria_pass_check STATIC pass_check.cpp)
target_link_libraries(scoria_pass_check PUBLIC scoria_ir scoria_test_main)

scoria_test(ir scoria_pass_check)
