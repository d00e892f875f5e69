scoria_test(bench scoria_bench)
