isadiff_test(exact_gemm SOURCES exact_gemm_test.cpp USES isadiff::exact_gemm)
