#pragma once

#include <string>
#include <vector>

#include "client/cli/values.h"

namespace gridwend::cli {

// How many values an argument takes.
enum class Arity {
  kOptional,      // One, or none.
  kRequired,      // One.
  kRepeated,      // Any number; a flag is given again for each.
  kPairs,         // Any number of twos; a flag is given again for each.
  kList,          // One or more, side by side.
  kOptionalList,  // Any number, side by side.
};

// Where a command declares its arguments. It keeps the parsing library out of the commands' files.
class Flags {
 public:
  virtual ~Flags() = default;

  // Such as Positional("START", "Where the agent is, as X,Y", Into(start_)).
  virtual void Positional(const std::string& name, const std::string& help, Parser parser,
                          Arity arity = Arity::kRequired) = 0;

  // Such as Option("--budget B", "The most to spend", Into(budget_)). Where the flag is absent, the
  // environment variable `variable`, if not empty, stands in for it.
  virtual void Option(const std::string& usage, const std::string& help, Parser parser,
                      Arity arity = Arity::kOptional, const std::string& variable = "") = 0;

  // A flag with no value, such as "--exact".
  virtual void Switch(const std::string& name, const std::string& help, bool& target,
                      const std::string& variable = "") = 0;

  // Makes `parser` refuse its value unless one of the flags `any_of` is given too. Those that the
  // command does not have are left out.
  virtual Parser Needing(std::vector<std::string> any_of, Parser parser) = 0;

  // Puts the flags that follow under a heading of their own in the help.
  virtual void Group(const std::string& heading) = 0;

  // Adds a line to the help: the words that follow "gridwend ".
  virtual void Example(const std::string& words) = 0;
};

}  // namespace gridwend::cli
