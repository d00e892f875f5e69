scoria_test(pipeline scoria_pipeline scoria_pass_check scoria_random_program scoria_shader_source
            scoria_spirv_examples)
set_source_files_properties(cache/stored_format_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS STORED_CACHES="${CMAKE_CURRENT_SOURCE_DIR}/cache/stored")
