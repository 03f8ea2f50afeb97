#include "core/crowd/unit_state.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "core/crowd/tuning.h"

// The text is a row of numbers, of which the last is a checksum. Each character has five bits of a
// number, lowest first, and a sixth that says whether more follow.
namespace gridwend::core::crowd {
namespace {

constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
// By character. One that is no digit has the number of digits.
constexpr std::array<uint8_t, 256> kValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kDigits.size());
  for (size_t digit = 0; digit < kDigits.size(); ++digit) values[kDigits[digit]] = digit;
  return values;
}();
constexpr int kDigitBits = 5;
constexpr uint64_t kMoreFollow = 1 << kDigitBits;
constexpr size_t kLongestText = 160;
constexpr int kChecksumBits = 20;
// A unit's lag behind its best is counted in this many parts of its cheapest step.
constexpr double kPartsOfAStep = 8;

void AppendNumber(uint64_t number, std::string& text) {
  for (; number >= kMoreFollow; number >>= kDigitBits)
    text += kDigits[number % kMoreFollow + kMoreFollow];
  text += kDigits[number];
}

// None if the text is no row of numbers.
std::vector<uint64_t> ReadNumbers(std::string_view text) {
  if (text.size() > kLongestText) return {};
  std::vector<uint64_t> numbers;
  numbers.reserve(text.size());
  uint64_t number = 0;
  int shift = 0;
  for (const char letter : text) {
    const size_t digit = kValues[static_cast<uint8_t>(letter)];
    if (digit == kDigits.size() || shift >= 64) return {};
    number |= digit % kMoreFollow << shift;
    shift = digit >= kMoreFollow ? shift + kDigitBits : 0;
    if (shift == 0) numbers.push_back(std::exchange(number, 0));
  }
  return numbers;
}

uint32_t Fold(uint32_t sum, uint64_t number) { return Draw(sum ^ number >> 32, number); }

uint64_t ChecksumOf(std::span<const uint64_t> numbers, Coord position) {
  uint32_t sum = Draw(1, KeyOf(position));
  for (const uint64_t number : numbers) sum = Fold(sum + 1, number);
  return sum >> (32 - kChecksumBits);
}

uint64_t ChecksumOfOrders(const CrowdUnit& given) {
  const Point goal = given.goal.value_or(Point{-1, -1});
  const auto of = [](auto number) { return static_cast<uint64_t>(number); };
  return ChecksumOf(std::array{of(goal.x), of(goal.y), of(goal.floor), of(given.hold),
                               std::bit_cast<uint64_t>(given.within)},
                    {});
}

int TicksOf(uint64_t number) { return static_cast<int>(std::min<uint64_t>(number, kMostTicks)); }
int64_t PriorityOf(uint64_t number) {
  return static_cast<int64_t>(std::min<uint64_t>(number, kMostTicks * kPriorityOfATick));
}

}  // namespace

UnitState::UnitState(const CrowdUnit& given, Coord start) : fields_(ReadNumbers(given.state)) {
  const bool is_sound =
      fields_.size() > kOrders + 1 &&
      fields_.back() == ChecksumOf(std::span(fields_).first(fields_.size() - 1), start);
  fields_.resize(!is_sound                                     ? 0
                 : fields_[kOrders] != ChecksumOfOrders(given) ? kWait + 1
                                                               : fields_.size() - 1);
  if (fields_.size() < kFirstStep) fields_.resize(kFirstStep);
}

std::string UnitState::Write(const CrowdUnit& given, const Unit& unit, int now) {
  std::vector<uint64_t> fields(kFirstStep);
  fields[kWait] = unit.wait;
  fields[kOrders] = ChecksumOfOrders(given);
  fields[kFlags] =
      kKnown | (unit.is_wary && unit.cost > 0 ? kWary : 0) | (unit.is_settled ? kSettled : 0);
  fields[kElbowRoom] = unit.elbow_room;
  fields[kJostled] = unit.jostled;
  fields[kDice] = unit.dice;
  fields[kUpset] = unit.upset;
  if (!unit.is_resting()) {
    fields[kPriority] = unit.priority + now * kPriorityOfATick;
    fields[kStall] = unit.stall;
    fields[kSearchIn] = unit.search_in;
    fields[kSlowness] = unit.slowness;
    const double lag = (unit.cost - unit.best) / unit.kind->cheapest() * kPartsOfAStep;
    fields[kLag] = static_cast<uint64_t>(std::clamp<double>(lag + 0.5, 0, kMostTicks));
  }
  if (unit.role == Role::kIdler) fields[kHome] = uint64_t{KeyOf(unit.target())} + 1;
  if (unit.role == Role::kGhost) fields[kHome] = UnitState(given, unit.at).fields_[kHome];
  if (unit.detour) {
    fields[kPatience] = unit.detour->patience;
    fields[kLinger] = unit.detour->linger;
    fields[kBoost] = unit.detour->boost;
    Coord at = unit.at;
    for (const Coord next : unit.detour->After(unit.at)) {
      if (!IsOneStep(unit.kind->view(), at, next)) break;
      fields.push_back(DirectionOf(next - at));
      at = next;
    }
  }
  while (fields.size() <= kFirstStep && fields.back() == 0) fields.pop_back();
  fields.push_back(ChecksumOf(fields, unit.at));
  std::string text;
  for (const uint64_t field : fields) AppendNumber(field, text);
  return text;
}

std::optional<Coord> UnitState::home() const {
  if (fields_[kHome] == 0) return std::nullopt;
  return PositionOfKey(static_cast<uint32_t>(fields_[kHome] - 1));
}

void UnitState::Restore(Unit& unit) const {
  if (unit.speed != kInfinity) unit.wait = TicksOf(fields_[kWait]);
  if ((fields_[kFlags] & kKnown) == 0 || unit.is_fixed()) return;
  unit.is_settled = (fields_[kFlags] & kSettled) != 0;
  unit.elbow_room = static_cast<uint8_t>(fields_[kElbowRoom]);
  unit.dice = static_cast<uint16_t>(fields_[kDice]);
  unit.upset = std::min(TicksOf(fields_[kUpset]), kMostUpset);
  unit.jostled = TicksOf(fields_[kJostled]);
  unit.priority = PriorityOf(fields_[kPriority]);
  unit.stall = TicksOf(fields_[kStall]);
  unit.search_in = TicksOf(fields_[kSearchIn]);
  unit.slowness = std::min(TicksOf(fields_[kSlowness]), kFullSlowness);
  const double lag = TicksOf(fields_[kLag]) * unit.kind->cheapest() / kPartsOfAStep;
  unit.best = std::max(unit.cost - lag, 0.0);
  if (fields_[kPatience] != 0 && !unit.is_settled) RestoreDetour(unit);
}

void UnitState::RestoreDetour(Unit& unit) const {
  std::vector<Coord> route = {unit.at};
  for (const uint64_t direction : std::span(fields_).subspan(kFirstStep)) {
    if (direction >= kDirections || !unit.kind->view().IsLegalStep(route.back(), kSteps[direction]))
      return;
    route.push_back(route.back() + kSteps[direction]);
  }
  unit.detour = std::make_unique<Detour>(*unit.kind, std::move(route));
  unit.detour->patience = std::min(TicksOf(fields_[kPatience]), kMostPatience);
  unit.detour->linger = TicksOf(fields_[kLinger]);
  unit.detour->boost = PriorityOf(fields_[kBoost]);
}

}  // namespace gridwend::core::crowd
