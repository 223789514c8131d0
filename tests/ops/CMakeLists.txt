find_library(MPFR_LIBRARY mpfr REQUIRED)
isadiff_test(ops SOURCES functions_test.cpp references_test.cpp rnn_test.cpp
  USES isadiff_reference isadiff_generators ${MPFR_LIBRARY})
