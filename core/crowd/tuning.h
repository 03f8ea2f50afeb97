#pragma once

// How units behave in a crowd. No plan breaks the contract if these change.
namespace gridwend::core::crowd {

// A guide reads the leaves for this many steps ahead at once, or for the crowd's share of
// kLookaheadOfAll if that is less. It lets a leaf go this many ticks after its last use.
inline constexpr int kMostLookahead = 96;
inline constexpr int kLeastLookahead = 16;
inline constexpr int kLookaheadOfAll = 1 << 20;
inline constexpr int kTicksToKeepALeaf = 4;

// A push passes through this many units at most, which bounds the stack.
inline constexpr int kLongestPush = 96;
// A unit looks this far along a corridor for a place to pass.
inline constexpr int kLongestCorridor = 256;
// The part of a step that it is worth to leave a resting unit alone. A fixed rule would strand
// some units, so one choice in so many ignores it.
inline constexpr double kCourtesy = 0.9;
inline constexpr int kChoicesForEachRudeOne = 5;

// A unit that has got no nearer for this many ticks looks for a way round, and does so again after
// each kTicksOfADetour.
inline constexpr int kStallBeforeDetour = 12;
inline constexpr int kTicksOfADetour = 16;
// That way ends this many steps nearer than the unit has ever been.
inline constexpr int kStepsPastAJam = 16;
// In steps, what it costs to walk into a resting unit, and into any other for each tick of its
// stall, up to kLongestPricedStall.
inline constexpr double kPriceOfResting = 2;
inline constexpr double kPriceOfStall = 0.25;
inline constexpr int kLongestPricedStall = 48;
// The positions that the search may visit for each tick of the unit's stall, and in all.
inline constexpr int kVisitsForEachStall = 16;
inline constexpr int kMostVisits = 4096;

// A unit of one cell sends another out of its way only after this stall.
inline constexpr int kStallBeforeErrand = 8;
// The other then gets off this many steps of its path, if so many visits find a place.
inline constexpr int kStepsToClear = 24;
inline constexpr int kVisitsForARefuge = 512;
// In steps, what it costs on the way there to walk into any unit, and into the sender.
inline constexpr double kPriceOfBystander = 2;
inline constexpr double kPriceOfSender = 8;

// A unit pushes those that share its goal only after this stall. Before it settles among them, it
// visits this many positions in search of a nearer place.
inline constexpr int kStallBeforeJostling = 6;
inline constexpr int kVisitsForAPlace = 384;

// Only this many steps of a detour are kept, so that a state stays short.
inline constexpr int kLongestDetour = 32;
// No detour is followed for more ticks.
inline constexpr int kMostPatience = 128;

}  // namespace gridwend::core::crowd
