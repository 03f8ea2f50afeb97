#pragma once

#include <string>
#include <vector>

#include "client/cli/json_writer.h"
#include "gridwend/types.h"

// A map's contents, in the JSON that `upload` reads back.
namespace gridwend::cli {

std::vector<std::string> RowsOf(const Grid& grid, int floor);

// Whether its rows say all that there is to say: one floor of squares, with no link or fence.
bool IsOnlyRows(const Grid& grid);

// `rows`, `floors` if there are several, `rules`, `links` and `fences`.
void AddContents(JsonWriter& json, const Grid& grid, const Rules& rules);

// The same for people, with a row or a link to a line, and no floor twice.
void PrintSavedMap(const Grid& grid, const Rules& rules);

}  // namespace gridwend::cli
