// Verbose logs, benchdnn commands and batch files.
#include <sstream>

#include "cases/import/source.hpp"
#include "cases/words.hpp"
#include "fuzzer.hpp"

namespace isadiff {
namespace {

// The input is several files with a form feed between them, named 0, 1, 2...
class InputParts : public BatchFiles {
 public:
  explicit InputParts(std::string_view input) : parts_(fields_of(input, '\f')) {}

  BatchFile open(const std::string& name, std::string_view) override {
    const std::string text(parts_[parse_integer(name, 0, parts_.size() - 1)]);
    if (++opened_ > 40) refuse("enough");
    return {name, name, std::make_unique<std::istringstream>(text)};
  }

 private:
  std::vector<std::string_view> parts_;
  int opened_ = 0;
};

}  // namespace

void check_input(std::string_view input) {
  InputParts files(input);
  Collection collection;
  // Long lists of options find nothing new, and are slow.
  const auto stop_when_long = [&](const auto&...) {
    if (collection.problem_count() > 50) throw std::length_error("enough");
  };
  collection.on_case = stop_when_long;
  collection.on_skip = stop_when_long;
  try {
    import_problems(files.open("0", ""), "gemm", files, collection);
  } catch (const std::length_error&) {
    require(collection.problem_count() > 50);
  }
  // Whatever was imported must read back as a valid case.
  try {
    collection.for_each_case([](const ImportedCase&) {});
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace isadiff
