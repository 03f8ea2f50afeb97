// The cookbook's shell sessions print what it says.

#include <filesystem>
#include <fstream>
#include <regex>

#include "absl/strings/match.h"
#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

struct ShellStep {
  std::string command;
  std::string output;
};

// In a console block, a command starts with "$ ", and goes on in lines that are indented by four.
std::vector<ShellStep> ReadSessions(const std::string& file) {
  std::vector<ShellStep> steps;
  std::ifstream text(file);
  bool inside = false;
  for (std::string line; std::getline(text, line);) {
    if (absl::StartsWith(line, "```")) {
      inside = line == "```console";
    } else if (inside && absl::StartsWith(line, "$ ")) {
      steps.push_back({line.substr(2)});
    } else if (inside && absl::StartsWith(line, "    ") && steps.back().output.empty()) {
      steps.back().command += "\n" + line;
    } else if (inside) {
      steps.back().output += line + "\n";
    }
  }
  return steps;
}

std::string WithoutVersions(const std::string& text) {
  return std::regex_replace(text, std::regex("version [0-9]+"), "version");
}

TEST_F(CliTest, CookbookSessionsRunAsPrinted) {
  const std::vector<ShellStep> steps = ReadSessions(GRIDWEND_SOURCE_DIR "/docs/cookbook.md");
  ASSERT_FALSE(steps.empty());
  const harness::ProcessOptions options = {
      .working_directory = server.folder().path(),
      .environment = {{"GRIDWEND_SERVER", server.address()},
                      {"BIN", std::filesystem::path(harness::CliProgram()).parent_path()}}};
  for (const auto& [command, output] : steps) {
    const harness::RunResult run =
        harness::RunProgram({"bash", "-c", "PATH=$BIN:$PATH\n" + command}, options);
    EXPECT_EQ(run.err, "") << command;
    EXPECT_EQ(WithoutVersions(run.out), WithoutVersions(output)) << command;
  }
}

}  // namespace
}  // namespace gridwend::cli
