isadiff_test(merge SOURCES merge_test.cpp USES test_support isadiff_reports)
