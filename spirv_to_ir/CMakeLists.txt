find_package(SPIRV-Headers REQUIRED GLOBAL)
find_file(SPIRV_HEADER spirv/unified1/spirv.hpp11 REQUIRED)

# Opcode names for messages: each "OpName = 1," of the header becomes "{1, "OpName"},".
file(STRINGS ${SPIRV_HEADER} opcodes REGEX "^ +Op[A-Z][A-Za-z0-9_]* = [0-9]+,$")
list(TRANSFORM opcodes REPLACE "^ +(.+) = (.+)," "{\\2, \"\\1\"},")
list(JOIN opcodes "\n" opcodes)
file(CONFIGURE OUTPUT opcode_names.inc CONTENT "${opcodes}\n")

scoria_library(spirv_to_ir scoria_ir SPIRV-Headers::SPIRV-Headers)
target_include_directories(scoria_spirv_to_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(scoria_spirv_to_ir PRIVATE SPV_ENABLE_UTILITY_CODE)
