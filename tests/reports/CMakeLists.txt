isadiff_test(reports SOURCES sample_result.cpp views_test.cpp USES isadiff_reports)
