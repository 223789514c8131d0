isadiff_test(sweep SOURCES sweep_test.cpp USES test_support)
