// A game loop in which two armies march through each other, over a river whose middle bridge falls
// on the way. It asks for the next ticks while it plays the last. docs/cookbook.md quotes it.
//
//   crowd_loop [HOST:PORT]

#include <gridwend/client.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace {

using gridwend::Client;
using gridwend::CrowdPlan;
using gridwend::CrowdQuery;
using gridwend::Pending;
using gridwend::Point;
using gridwend::Rect;
using gridwend::UnitPlan;
using gridwend::UnitStatus;

constexpr int kWidth = 64;
constexpr int kHeight = 40;
constexpr int kTicksACall = 16;
constexpr int kMostTicks = 2000;
constexpr Rect kRiver = {30, 0, 4, kHeight};
constexpr Rect kMiddleBridge = {30, 18, 4, 4};

CrowdQuery Muster() {
  CrowdQuery crowd = {.ticks = kTicksACall};
  for (int x = 2; x < 12; x += 2) {
    for (int y = 0; y < kHeight; y += 2) {
      const Point west = {x, y};
      const Point east = {kWidth - 1 - x, y};
      crowd.units.push_back({.start = west, .goal = east});
      crowd.units.push_back({.start = east, .goal = west, .speed = 0.75});
    }
  }
  return crowd;
}

// Stands for the game's own tick, which would move each unit to its cell and draw it.
absl::Status PlayTick(const CrowdPlan& plan, int tick) {
  std::set<std::pair<int, int>> taken;
  for (const UnitPlan& unit : plan.units) {
    const Point cell = unit.cells[tick];
    if (!taken.emplace(cell.x, cell.y).second) return absl::InternalError("two units collided");
  }
  return absl::OkStatus();
}

// Gives the ticks that it took.
absl::StatusOr<int> March(Client& client, const std::string& map, CrowdQuery& crowd) {
  Pending<CrowdPlan> next = client.PlanCrowdAsync(map, crowd);
  for (int played = 0; played < kMostTicks;) {
    const absl::StatusOr<CrowdPlan> plan = next.Get();
    if (!plan.ok()) return plan.status();
    for (size_t i = 0; i < crowd.units.size(); ++i) {
      crowd.units[i].start = plan->units[i].cells.back();
      crowd.units[i].state = plan->units[i].state;
    }
    // New orders, new units and edits of the map go here. The next plan heeds them.
    if (played == 0) {
      const absl::Status edit = client.EditMap(map, {{kMiddleBridge, "water"}}).status();
      if (!edit.ok()) return edit;
    }
    next = client.PlanCrowdAsync(map, crowd);

    for (int tick = 1; tick <= plan->ticks; ++tick, ++played) {
      if (const absl::Status status = PlayTick(*plan, tick); !status.ok()) return status;
    }
    const auto has_arrived = [](const UnitPlan& unit) {
      return unit.status == UnitStatus::kArrived;
    };
    if (std::ranges::all_of(plan->units, has_arrived)) return played;
    if (plan->ticks < crowd.ticks) break;  // All are at rest, though some have no path.
  }
  return absl::FailedPreconditionError("some units never arrived");
}

gridwend::Grid BuildValley() {
  gridwend::Grid valley = {kWidth, kHeight, std::string(size_t{kWidth} * kHeight, '.')};
  for (int y = 0; y < kHeight; ++y) {
    const bool is_bridge = y % 14 >= 4 && y % 14 < 8;
    if (!is_bridge) valley.cells.replace(y * kWidth + kRiver.x, kRiver.width, kRiver.width, 'W');
  }
  return valley;
}

absl::Status Play(const std::string& address) {
  absl::StatusOr<Client> client = Client::Create({.addresses = {address}});
  if (!client.ok()) return client.status();

  const std::string map = "example-march-" + std::to_string(std::random_device()());
  const absl::StatusOr<gridwend::MapInfo> uploaded = client->UploadMap(
      map, BuildValley(), gridwend::DefaultRules(), {.lifetime = {.ttl = absl::Minutes(5)}});
  if (!uploaded.ok()) return uploaded.status();

  CrowdQuery crowd = Muster();
  const absl::StatusOr<int> ticks = March(*client, map, crowd);
  if (!ticks.ok()) return ticks.status();
  std::printf("%zu units arrived after %d ticks\n", crowd.units.size(), *ticks);
  return client->DeleteMap(map).status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Play(argc > 1 ? argv[1] : "127.0.0.1:50051");
  if (!status.ok()) std::fprintf(stderr, "crowd_loop: %s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
