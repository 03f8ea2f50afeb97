// Usage: first_path [HOST:PORT]
// The README's path, on the map "level" that it uploads.

#include <gridwend/client.h>

#include <iostream>

int main(int argc, char** argv) {
  const std::string address = argc > 1 ? argv[1] : "127.0.0.1:50051";
  gridwend::Client client = gridwend::Client::Create({.addresses = {address}}).value();
  const gridwend::PathQuery query = {
      .mover = {.agent = "knight"}, .start = {24, 85}, .goals = {{141, 18}}};
  const gridwend::Path path = client.FindPath("level", query).value();
  std::cout << gridwend::ToString(path.status) << ' ' << path.cost << '\n';
}
