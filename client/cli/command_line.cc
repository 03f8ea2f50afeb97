#include "client/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

constexpr const char* kAbout =
    "gridwend: upload maps to a gridwend server, change them, and ask for paths.\n"
    "A NAME with a slash in it is a map file, which is asked with no server.\n"
    "A point is X,Y, counted from 0 at the top left. A RECT is X,Y or X,Y,W,H.";

constexpr const char* kExitStatuses =
    "\nExit status: 0 for success; 1 for an answer such as \"no path\"; 2 for invalid input or a\n"
    "refusal; 3 when no server can be reached. `gridwend COMMAND --help` shows a command's flags.";

class Cli11Flags final : public Flags {
 public:
  explicit Cli11Flags(CLI::App& app) : app_(app) {}

  void Positional(const std::string& name, const std::string& help, Parser parser,
                  Arity arity) override {
    Add(name, help, std::move(parser), arity)->option_text(" ");
  }

  void Option(const std::string& usage, const std::string& help, Parser parser, Arity arity,
              const std::string& variable) override {
    const std::pair<std::string, std::string> words = absl::StrSplit(usage, ' ');
    Add(words.first, WithVariable(help, variable), std::move(parser), arity)
        ->option_text(words.second + (IsList(arity) ? "..." : ""))
        ->envname(variable);
  }

  void Switch(const std::string& name, const std::string& help, bool& target,
              const std::string& variable) override {
    app_.add_flag(name, target, WithVariable(help, variable))->option_text(" ")->envname(variable);
  }

  void Group(const std::string& heading) override { app_.option_defaults()->group(heading); }

  void Example(const std::string& words) override {
    absl::StrAppend(&examples_, examples_.empty() ? "Examples:\n" : "", "  gridwend ", words, "\n");
  }

  const std::string& examples() const { return examples_; }

 private:
  static bool IsList(Arity arity) { return arity == Arity::kList || arity == Arity::kOptionalList; }

  static std::string WithVariable(const std::string& help, const std::string& variable) {
    return variable.empty() ? help : absl::StrCat(help, " [$", variable, "]");
  }

  CLI::Option* Add(const std::string& name, const std::string& help, Parser parser, Arity arity) {
    const auto parse_all = [name, parser = std::move(parser)](const CLI::results_t& values) {
      for (const std::string& value : values) {
        if (const absl::Status fault = parser(value); !fault.ok()) {
          throw CLI::ValidationError(absl::StrCat(name, " \"", value, "\" ", fault.message()));
        }
      }
      return true;
    };
    CLI::Option* option = app_.add_option(name, CLI::callback_t(parse_all), help);
    option->required(arity == Arity::kRequired || arity == Arity::kList);
    if (arity == Arity::kRepeated || IsList(arity)) {
      option->expected(1, -1)->take_all();
      option->allow_extra_args(IsList(arity) || option->get_positional());
    }
    return option;
  }

  CLI::App& app_;
  std::string examples_;
};

// Only the command that is named is made and declared, which keeps the start quick.
void AddCommand(CLI::App& app, const CommandEntry& entry, std::unique_ptr<Command>& chosen) {
  CLI::App* word = app.add_subcommand(entry.name, entry.summary)->group("Commands");
  word->preparse_callback([word, entry, &chosen](size_t) {
    chosen = entry.make();
    Cli11Flags flags(*word);
    chosen->Declare(flags);
    word->footer(
        flags.examples() +
        "\n`gridwend --help` shows the flags of every command, such as --server and --json.");
  });
}

absl::Status UsageError(const CLI::App& app, const std::string& fault) {
  const std::vector<CLI::App*> words = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining();
  if (!words.empty()) {
    return Invalid(fault, "\nsee `gridwend ", words.front()->get_name(), " --help`");
  }
  const bool misspelt = !unknown.empty() && !unknown.front().starts_with('-');
  return Invalid(misspelt ? "unknown command \"" + unknown.front() + "\"" : fault,
                 "\nsee `gridwend --help`");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Command>> ParseCommandLine(int argc, char** argv,
                                                          GlobalFlags& globals) {
  CLI::App app(kAbout, "gridwend");
  app.fallthrough()->require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_version_flag("--version", "gridwend " GRIDWEND_VERSION);
  Cli11Flags flags(app);
  globals.Declare(flags);
  app.footer(flags.examples() + kExitStatuses);
  std::unique_ptr<Command> command;
  for (const auto list : {UploadCommands, MapCommands, ChangeCommands, PathCommands, CostCommands,
                          ProbeCommands, ServerCommands, RenderCommands, BenchCommands}) {
    for (const CommandEntry& entry : list()) AddCommand(app, entry, command);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error.what());
  }
  if (command == nullptr) return UsageError(app, "no command was given");
  return command;
}

}  // namespace gridwend::cli
