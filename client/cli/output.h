#pragma once

#include <string>

#include "absl/time/time.h"
#include "client/cli/json_writer.h"
#include "gridwend/maps.h"

namespace gridwend::cli {

// One line on standard output. Control characters are escaped, so that text from a user, a file or
// a server cannot command the terminal.
void PrintLine(const std::string& line);

// The same on standard error, after "gridwend: ". It may have several lines.
void PrintError(const std::string& message);

// A cost for people: "12" or "17.071".
std::string FormatCost(double cost);

// A map as `info` and `upload` show it: a few lines for people, or the fields of a JSON object.
void PrintMapInfo(const MapInfo& info);
void AddMapInfo(JsonWriter& json, const MapInfo& info);

// A bar on standard error for work that turns out to be long, if that is a terminal. Destroying it
// wipes the bar.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Wipe(); }

  // `fraction` runs from 0 to 1.
  void Show(double fraction);
  // For work that reports no progress: the time so far.
  void ShowElapsed();
  // Makes way for other output, until the next Show.
  void Wipe();

 private:
  void Draw(const std::string& state);

  const std::string label_;
  const absl::Time started_ = absl::Now();
  absl::Time next_draw_;
  bool drawn_ = false;
};

}  // namespace gridwend::cli
