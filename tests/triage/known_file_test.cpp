#include <gmock/gmock.h>
#include <unistd.h>

#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "harness/triage/known.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string entry_text = R"({"target": "onednn", "op": "gemm", "verdict": "memory",
  "symptom": "read past post0", "code": "jit:*", "tiers": ["avx2"], "when": ["k%4==3 values.negative"],
  "witness": {"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 3}, "tensors": {
    "src": {"type": "f32", "values": [1, -2, 3]}, "weights": {"type": "f32", "values": [1, 1, 1]},
    "dst": {"type": "f32"}}},
  "outputs": [{"lane": "avx2", "implementation": "jit:avx2", "mismatches": 1, "index": [0, 0], "got": "nan"}],
  "intermittent": true, "bug": "tail", "reason": "reported"})";

std::vector<KnownEntry> read_known_text(const std::string& text) {
  const std::filesystem::path file = fmt::format("{}known-{}.json", testing::TempDir(), getpid());
  replace_file(file, text);
  const std::unique_ptr<const std::filesystem::path, void (*)(const std::filesystem::path*)>
      remover(&file, [](const std::filesystem::path* path) { std::filesystem::remove(*path); });
  return read_known(file);
}

std::vector<KnownEntry> read_edited_entry(const std::string& from, const std::string& to) {
  std::string text = entry_text;
  return read_known_text(R"({"format": 1, "known": [)" +
                         text.replace(text.find(from), from.size(), to) + "]}");
}

TEST(KnownFile, KeepsEveryFieldWhenWrittenAndRead) {
  const std::string written = format_known_file(read_edited_entry("", ""));
  const std::vector<KnownEntry> entries = read_known_text(written);
  EXPECT_EQ(format_known_file(entries), written);
  const Witness& witness = entries.at(0).witness.value();
  EXPECT_THAT(witness.trigger.to_strings(), testing::ElementsAre("k%4==3", "values.negative"));
  EXPECT_THAT(numbers_of(witness.c.tensor("src")), testing::ElementsAre(1, -2, 3));
  EXPECT_TRUE(witness.is_intermittent);
  EXPECT_TRUE(std::isnan(witness.outputs.at(0).actual));
  EXPECT_EQ(entries[0].bug, "tail");
}

TEST(KnownFile, MatchesOnlyItsSignatureAndTier) {
  const KnownEntry entry = read_edited_entry("", "").at(0);
  const Signature signature{"onednn:/opt/new", "gemm", Verdict::memory, "read past post#", "jit:*"};
  EXPECT_TRUE(entry.matches_signature(signature, Tier::avx2, false));
  EXPECT_FALSE(entry.matches_signature(signature, Tier::avx, false));
  EXPECT_FALSE(entry.matches_signature(signature, Tier::avx2, true));
  Signature other_code = signature;
  other_code.code = "ref:any";
  EXPECT_FALSE(entry.matches_signature(other_code, Tier::avx2, false));
}

TEST(KnownFile, RejectsAWitnessThatCannotServeAsEvidence) {
  for (const auto& [from, to, message] : std::initializer_list<std::array<std::string, 3>>{
           {"k%4==3", "k%4==1", "known[0].when: the witness does not satisfy 'k%4==1'"},
           {"k%4==3", R"(k>=2", "k%4==3)", "an entry with a witness has 1 line, found 2"},
           {R"(, "values": [1, 1, 1])", "", "known[0].witness: every input of a witness needs"},
           {"values.negative", "values.negativ", "did you mean 'values.negative'"},
           {R"("k": 3)", R"("k": 4)", "known[0].witness"}}) {
    EXPECT_THAT([&] { read_edited_entry(from, to); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace isadiff::test
