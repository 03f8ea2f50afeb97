#include "client/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

constexpr const char* kAbout =
    "gridwend: upload maps to a gridwend server, change them, and ask for paths.\n"
    "A NAME with a slash in it is a map file, which is asked with no server.\n"
    "A point is X,Y, counted from 0 at the top left. A RECT is X,Y or X,Y,W,H.\n"
    "Either is on floor 0, unless @FLOOR follows it, as in 3,4@2.";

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
    const std::pair<std::string, std::string> words =
        absl::StrSplit(usage, absl::MaxSplits(' ', 1));
    Add(words.first, WithVariable(help, variable), std::move(parser), arity)
        ->option_text(words.second + (IsList(arity) ? "..." : ""))
        ->envname(variable);
  }

  void Switch(const std::string& name, const std::string& help, bool& target,
              const std::string& variable) override {
    app_.add_flag(name, target, WithVariable(help, variable))->option_text(" ")->envname(variable);
  }

  // Values are parsed only once the whole line has been read.
  Parser Needing(std::vector<std::string> any_of, Parser parser) override {
    return [&app = app_, any_of = std::move(any_of),
            parser = std::move(parser)](const std::string& text) {
      std::vector<std::string> missing;
      for (const std::string& name : any_of) {
        const CLI::Option* option = app.get_option_no_throw(name);
        if (option == nullptr) continue;
        if (option->count() > 0) return parser(text);
        missing.push_back(name);
      }
      return Invalid("needs ", absl::StrJoin(missing, " or "));
    };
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
    if (arity == Arity::kPairs) option->type_size(2);
    if (arity == Arity::kRepeated || arity == Arity::kPairs || IsList(arity)) {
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

// How many letters must be added, dropped, changed or swapped to make one word the other.
size_t CountTypos(const std::string& a, const std::string& b) {
  std::vector<std::vector<size_t>> typos(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(typos[0].begin(), typos[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    typos[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      typos[i][j] = std::min({typos[i - 1][j] + 1, typos[i][j - 1] + 1,
                              typos[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                              swapped ? typos[i - 2][j - 2] + 1 : SIZE_MAX});
    }
  }
  return typos[a.size()][b.size()];
}

// The first of the nearest. Cutting a name short counts as one typo.
std::string NearestName(const std::string& word, const std::vector<std::string>& names) {
  constexpr size_t kMostLetters = 64;
  const std::string typed = absl::AsciiStrToLower(
      word.substr(std::min(word.find_first_not_of('-'), word.size()), kMostLetters));
  const auto distance = [&](const std::string& name) {
    const size_t typos = CountTypos(typed, name);
    const bool part = absl::StartsWith(name, typed) || absl::EndsWith(name, "-" + typed);
    const bool is_shuffled = std::ranges::is_permutation(typed, name);
    return std::tuple(part ? std::min<size_t>(typos, 1) : typos, !is_shuffled, !part);
  };
  return *std::min_element(names.begin(), names.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

// A word that the parser did not know leaves the words after it in the wrong places, so it is
// blamed before `fault`.
std::string FindCause(const CLI::App& app, const CLI::App* command, const std::string& fault) {
  std::vector<std::string> names;
  for (const std::string& word : app.remaining(/*recurse=*/true)) {
    if (word == "--") break;
    if (word.size() > 1 && word[0] == '-' && !absl::ascii_isdigit(word[1])) {
      for (const CLI::App* owner : {command, &app}) {
        if (owner == nullptr) continue;
        for (const CLI::Option* option : owner->get_options()) {
          names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
        }
      }
      const std::string flag = word.substr(0, word.find('='));
      const std::string nearest = "--" + NearestName(flag, names);
      if (nearest == flag) return absl::StrCat(flag, " must come after the command");
      return absl::StrCat("unknown flag ", Quoted(flag), "; the nearest is ", nearest);
    }
    if (command != nullptr) continue;
    for (const CLI::App* known : app.get_subcommands({})) names.push_back(known->get_name());
    return absl::StrCat("unknown command ", Quoted(word), "; the nearest is ",
                        NearestName(word, names));
  }
  return fault;
}

absl::Status UsageError(const CLI::App& app, const std::string& fault) {
  const std::vector<CLI::App*> words = app.get_subcommands();
  const CLI::App* command = words.empty() ? nullptr : words.front();
  return Invalid(FindCause(app, command, fault), "\nsee `gridwend ",
                 command == nullptr ? "" : command->get_name() + " ", "--help`");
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
  for (const auto list :
       {UploadCommands, MapCommands, ChangeCommands, PathCommands, CostCommands, ProbeCommands,
        CrowdCommands, ServerCommands, RenderCommands, BenchCommands}) {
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
