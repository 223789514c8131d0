// Case files, and the words of contracts.
#include "cases/case_file.hpp"
#include "cases/contract.hpp"
#include "cases/describe.hpp"
#include "cases/ops.hpp"
#include "cases/words.hpp"
#include "fuzzer.hpp"

namespace isadiff {

void check_input(std::string_view input) {
  // After form feeds come the fields of a contract.
  std::vector<std::string_view> parts = fields_of(input, '\f');
  parts.resize(6);
  // Checking a checksum makes the data, which may rightly take gigabytes.
  if (parts[0].contains("ksum")) return;
  const Case c = case_from_json(parts[0], empty_folder());
  describe(c);
  if (c.work() > 1e4) return;
  const std::string json = case_to_json(c);
  try {
    require(case_to_json(case_from_json(json, empty_folder())) == json);
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
  const auto text = [&](size_t part) { return std::string(parts[part]); };
  Contract(*c.op, {text(1), text(2), text(3), text(4), text(5)}).objection(c);
}

}  // namespace isadiff
