// A game loop that never waits for the network. Hundreds of units cross a town from west to east,
// while the gates in its walls keep opening and closing.
//
//   game_loop [HOST:PORT]

#include <gridwend/client.h>

#include <chrono>
#include <cstdio>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

using gridwend::Point;

constexpr int kWidth = 96;
constexpr int kHeight = 64;
constexpr int kWallSpacing = 24;
constexpr int kGateHeight = 3;
constexpr int kUnitCount = 300;
constexpr int kTicksBetweenGates = 20;
constexpr int kMostTicks = 12'000;
constexpr auto kTick = std::chrono::milliseconds(5);

struct Unit {
  Point position;
  Point goal;
  // The cells still to walk, last first.
  std::vector<Point> route;
  std::optional<gridwend::Pending<gridwend::Path>> request;
};

gridwend::Grid BuildTown() {
  gridwend::Grid town = {kWidth, kHeight, std::string(size_t{kWidth} * kHeight, '.')};
  for (int x = kWallSpacing; x < kWidth; x += kWallSpacing) {
    // Each wall can always be passed at the top, the long way round.
    for (int y = kGateHeight; y < kHeight; ++y) town.cells[y * kWidth + x] = '@';
  }
  return town;
}

class Match {
 public:
  Match(gridwend::Client& client, std::string map) : client_(client), map_(std::move(map)) {
    for (int i = 0; i < kUnitCount; ++i) {
      units_.push_back({.position = {Below(8), Below(kHeight)},
                        .goal = {kWidth - 1 - Below(8), Below(kHeight)}});
    }
  }

  absl::Status Tick(int tick) {
    absl::Status status = CheckEdit();
    if (tick % kTicksBetweenGates == 0 && !edit_) MoveGate();
    for (Unit& unit : units_) {
      status.Update(CollectRoute(unit));
      Advance(unit);
    }
    return status;
  }

  int Arrived() const {
    int arrived = 0;
    for (const Unit& unit : units_) arrived += unit.position == unit.goal ? 1 : 0;
    return arrived;
  }
  int paths() const { return paths_; }
  int edits() const { return edits_; }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  // Closes one wall, and opens a gate somewhere else in it: here at once, and on the server soon.
  void MoveGate() {
    const int x = kWallSpacing * (1 + Below(kWidth / kWallSpacing - 1));
    const int gate = kGateHeight + Below(kHeight - 2 * kGateHeight);
    for (int y = kGateHeight; y < kHeight; ++y) {
      town_.cells[y * kWidth + x] = y >= gate && y < gate + kGateHeight ? '.' : '@';
    }
    edit_ = client_.EditMapAsync(map_, {{{x, kGateHeight, 1, kHeight - kGateHeight}, "wall"},
                                        {{x, gate, 1, kGateHeight}, "ground"}});
  }

  // Edits in flight together may apply in any order, so the match keeps to one at a time.
  absl::Status CheckEdit() {
    if (!edit_ || !edit_->ready()) return absl::OkStatus();
    ++edits_;
    return std::exchange(edit_, std::nullopt)->Get().status();
  }

  absl::Status CollectRoute(Unit& unit) {
    if (!unit.request || !unit.request->ready()) return absl::OkStatus();
    const absl::StatusOr<gridwend::Path> path = std::exchange(unit.request, std::nullopt)->Get();
    // A busy server is no reason to stop the game: the unit asks again.
    if (absl::IsResourceExhausted(path.status())) return absl::OkStatus();
    if (!path.ok()) return path.status();
    ++paths_;
    unit.route.assign(path->points.rbegin(), path->points.rend());
    return absl::OkStatus();
  }

  void Advance(Unit& unit) {
    if (unit.position == unit.goal || unit.request) return;
    if (!unit.route.empty() && town_.at(unit.route.back()) == '.') {
      unit.position = unit.route.back();
      unit.route.pop_back();
      return;
    }
    // The unit has no route, or a gate has closed across it. If one closed on the unit itself,
    // snap_start steps it out of the wall.
    unit.request = client_.FindPathAsync(
        map_, {.start = unit.position, .goals = {gridwend::Rect::Of(unit.goal)}, .snap_start = 2});
  }

  gridwend::Client& client_;
  const std::string map_;
  std::mt19937 random_{1};
  gridwend::Grid town_ = BuildTown();
  std::vector<Unit> units_;
  std::optional<gridwend::Pending<uint64_t>> edit_;
  int paths_ = 0;
  int edits_ = 0;
};

absl::Status Play(const std::string& address) {
  absl::StatusOr<gridwend::Client> client = gridwend::Client::Create({.addresses = {address}});
  if (!client.ok()) return client.status();

  // Blocking is fine while the level loads. The ttl clears up after a match that crashes.
  const std::string map = "example-match-" + std::to_string(std::random_device()());
  const absl::StatusOr<gridwend::MapInfo> uploaded = client->UploadMap(
      map, BuildTown(), gridwend::DefaultRules(), {.lifetime = {.ttl = absl::Minutes(5)}});
  if (!uploaded.ok()) return uploaded.status();

  Match match(*client, map);
  int tick = 0;
  for (; match.Arrived() < kUnitCount; ++tick) {
    if (tick == kMostTicks) return absl::DeadlineExceededError("some units never arrived");
    if (absl::Status status = match.Tick(tick); !status.ok()) return status;
    std::this_thread::sleep_for(kTick);
  }
  std::printf("%d units arrived after %d ticks, %d edits and %d paths\n", match.Arrived(), tick,
              match.edits(), match.paths());
  return client->DeleteMap(map).status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Play(argc > 1 ? argv[1] : "127.0.0.1:50051");
  if (!status.ok()) std::fprintf(stderr, "game_loop: %s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
