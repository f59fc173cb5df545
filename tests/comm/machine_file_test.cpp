#include <filesystem>
#include <fstream>
#include <regex>

#include <unistd.h>

#include "tests/harness/ranks.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/harness/variable.hpp"

namespace lytikos::test {
namespace {

const std::string second_format = LYTIKOS_SAMPLES "/machine-2.yaml";

/// Reads the sample of format 2 with some text replaced.
MachineFile read_changed(const Communicator& comm, const std::string& pattern,
                         const std::string& replacement) {
  std::ostringstream text;
  text << std::ifstream(second_format).rdbuf();
  const std::string path = testing::TempDir() + "machine-" + std::to_string(getpid()) + ".yaml";
  const std::shared_ptr<void> removal(nullptr, [&](void*) { std::filesystem::remove(path); });
  std::ofstream(path) << std::regex_replace(text.str(), std::regex(pattern), replacement);
  return read_machine_file(comm, path);
}

TEST(CommMachineFile, OpensBothFormatsAndWritesWhatItRead) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const MachineFile first = read_machine_file(comm, LYTIKOS_SAMPLES "/../8a7c962/machine-1.yaml");
    EXPECT_TRUE(first.suits(true) && !first.suits(false));
    EXPECT_EQ(first.cluster->machine.processor.gemm_rate, 23.9e12);
    EXPECT_EQ(first.cluster->between_nodes.bandwidth, 12.5e9);
    EXPECT_NE(first.yaml().find("format: 1\n"), std::string::npos);

    const MachineFile second = read_machine_file(comm, second_format);
    const auto& [lu, cholesky, stencil, grain] = second.tuning;
    EXPECT_EQ(std::tuple(lu.order, lu.block, lu.pipeline, lu.panel, lu.kernels),
              std::tuple(300, 40, Pipeline::split, PanelStrategy::gathered, Kernels::portable));
    EXPECT_EQ(std::tuple(cholesky.block, cholesky.pipeline, cholesky.panel, cholesky.kernels),
              std::tuple(56, Pipeline::chunked, PanelStrategy::host, Kernels::vendor));
    EXPECT_EQ(std::tuple(stencil.threads, stencil.planes, grain), std::tuple(64, 16, 4096));
    EXPECT_EQ(read_changed(comm, "[^]+", second.yaml()).yaml(), second.yaml());
  });
}

TEST(CommMachineFile, IsTheSameAsEditorsSaveIt) {
  on_ranks(1, {}, [](const Communicator& comm) {
    const std::string clean = read_machine_file(comm, second_format).yaml();
    for (const auto& [pattern, replacement] : {std::pair{"\n", "\r\n"},
                                               {"\n", "\r"},
                                               {"# Format", "\xEF\xBB\xBF# Format"},
                                               {"\n$", ""},
                                               {"\n", "  # a remark\n\n"},
                                               {"machine:", "%YAML 1.1\n---\nANONYMOUS:"},
                                               {"machine:\n", ""},
                                               {"split", "\"split\""},
                                               {"  lu-", "\tlu-"},
                                               {"  lu-", "lu-"},
                                               {"\n  ", "\n"},
                                               {"false", "False"}}) {
      EXPECT_EQ(read_changed(comm, pattern, replacement).yaml(), clean) << replacement;
    }
  });
}

TEST(CommMachineFile, AWrongEntryIsRefusedByNameOnEveryRank) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const auto refuse = [&](const char* pattern, const char* replacement, const char* cause) {
      expect_refusal(cause, [&] { return read_changed(comm, pattern, replacement); });
    };
    refuse("format: 2", "format: 3", "reads formats up to 2");
    refuse("block: 40", "block: 4.5", "lu-block: 4.5: expected a positive whole number");
    refuse("split", "fast", "lu-pipeline: fast: expected auto or none");
    refuse("threads: 64", "threads: 96", "a power of two");
    refuse("4.5000e.10", "4,5e10", "gemm-rate: 4,5e10");
    refuse("lu-order", "lu-block", "line 10: 'lu-block' is given twice");
    refuse("lu-order: 300", "lu-order:", "line 9: 'lu-order' needs one value");
    refuse("lu-order: 300", "lu-order: [300", ".yaml: line ");
    refuse("[^]+", "format: 1", "'device' is missing");
    refuse("[^]+", "", "there is no parameter in it");
    expect_refusal("cannot read", [&] { return read_machine_file(comm, "no-such-machine.yaml"); });
    expect_refusal("directory", [&] { return read_machine_file(comm, LYTIKOS_SAMPLES); });
  });
}

TEST(CommMachineFile, ComesFromTheEnvironmentUnlessOneIsGiven) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const Variable variable("LYTIKOS_MACHINE", comm.rank() == 0 ? second_format : "");
    const Communicator split = Communicator(comm.native()).split(0, 0);
    EXPECT_EQ(tuning_of(split, false).lu.block, 40);
    EXPECT_EQ(machine_of(split, false).processor.memory_bandwidth, 1.2e10);
    EXPECT_EQ(tuning_of(split, true).lu.block, 0);
    EXPECT_EQ(tuning_of({comm.native(), tuned({{0, 7}, {}, {}})}, false).lu.block, 7);
  });
}

}  // namespace
}  // namespace lytikos::test
