// Usage: consumer ADDRESS MAP_FILE
// Uploads the map, and prints the cost of the path between its two top corners.

#include <iostream>

#include <gridwend/client.h>
#include <gridwend/import.h>

namespace {

absl::StatusOr<gridwend::Path> CrossMap(const char* address, const char* file) {
  const absl::StatusOr<gridwend::ImportedMap> map = gridwend::ImportMap(file);
  if (!map.ok()) return map.status();
  absl::StatusOr<gridwend::Client> client = gridwend::Client::Create({.addresses = {address}});
  if (!client.ok()) return client.status();
  const absl::Status uploaded = client->UploadMap("level", map->grid, map->rules).status();
  if (!uploaded.ok()) return uploaded;
  return client->FindPath("level", {.start = {0, 0}, .goals = {{map->grid.width - 1, 0}}});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const absl::StatusOr<gridwend::Path> path = CrossMap(argv[1], argv[2]);
  if (!path.ok()) {
    std::cerr << path.status() << '\n';
    return 1;
  }
  std::cout << gridwend::ToString(path->status) << ' ' << path->cost << '\n';
}
