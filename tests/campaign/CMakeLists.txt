isadiff_test(campaign SOURCES campaign_test.cpp error_test.cpp USES isadiff_harness test_support)
