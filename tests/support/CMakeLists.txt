scoria_test(support scoria_support)
