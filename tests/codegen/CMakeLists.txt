scoria_test(codegen scoria_codegen)
