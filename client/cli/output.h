#pragma once

#include <string>

#include "absl/time/clock.h"
#include "client/cli/command.h"
#include "client/cli/json_writer.h"
#include "gridwend/maps.h"
#include "gridwend/pending.h"

namespace gridwend::cli {

// One line on standard output. Control characters are escaped, so that text from a user, a file or
// a server cannot command the terminal.
void PrintLine(const std::string& line);

// The same on standard error, after "gridwend: ". It may have several lines.
void PrintError(const std::string& message);

// An error in words, with a hint where gRPC's own say too little.
std::string Describe(const absl::Status& error);

// A cost for people: "12" or "17.071".
std::string FormatCost(double cost);

// Such as "3.2 MiB".
std::string FormatBytes(int64_t bytes);

// What a server has spent on a map, in either form.
std::string FormatLoad(const MapLoad& load);
void AddLoad(JsonWriter& json, const MapLoad& load);

// Such as: link "stairs": 3,1 to 5,1@1 and back.
std::string FormatLink(const Link& link);

// Such as "1 link" or "3 links".
std::string FormatCount(int64_t count, const std::string& noun);

// As much as a grid can tell: its kind, its floors, and its counts of links and fences.
MapInfo InfoOf(const Grid& grid);
// That part of a map's description. The text is empty for one floor of squares with neither.
std::string FormatLayout(const MapInfo& info);
void AddLayout(JsonWriter& json, const MapInfo& info);

// A map as `info` and `upload` show it: a few lines for people, or the fields of a JSON object.
void PrintMapInfo(const MapInfo& info);
void AddMapInfo(JsonWriter& json, const MapInfo& info);

// Prints the map that a write made, in either form, or passes its error on.
absl::StatusOr<ExitStatus> ReportMap(const absl::StatusOr<MapInfo>& info, bool as_json);

// A bar on standard error for work that turns out to be long, if that is a terminal. Destroying it
// wipes the bar.
class ProgressBar {
 public:
  explicit ProgressBar(const std::string& label);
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
  // Quick work shows nothing.
  absl::Time next_draw_ = started_ + absl::Milliseconds(300);
  bool drawn_ = false;
};

// Waits for a call, showing the time that it has taken if that grows long.
template <typename T>
absl::StatusOr<T> Await(const std::string& label, const Pending<T>& call) {
  ProgressBar progress(label);
  while (!call.WaitFor(absl::Milliseconds(100))) progress.ShowElapsed();
  return call.Get();
}

}  // namespace gridwend::cli
