isadiff_test(bench SOURCES bench_test.cpp USES test_support)
