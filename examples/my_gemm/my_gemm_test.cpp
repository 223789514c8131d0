#include <isadiff/gtest.hpp>

const isadiff::gtest::Suite suite{.name = "MyGemm", .target = "plugin:" PLUGIN};
const bool searches = isadiff::gtest::register_kernels(suite);
const bool replays = isadiff::gtest::register_saved_cases(suite, SAVED_CASES);
