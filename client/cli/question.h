#pragma once

#include <string>

#include "client/cli/command.h"
#include "client/cli/map_file.h"
#include "client/cli/open_map.h"

namespace gridwend::cli {

// A command that only reads a map, and so takes a server's or a file alike.
class Question : public Command {
 public:
  void Declare(Flags& flags) final;
  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) final;

 private:
  // The arguments that follow NAME.
  virtual void DeclareQuestion(Flags& flags) = 0;
  virtual absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool json) = 0;

  absl::StatusOr<OpenMap> OpenFile(absl::Duration timeout);

  std::string name_;
  ReadOptions options_ = {.pipelined = false};
  MapFile file_;
};

}  // namespace gridwend::cli
