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
// A position with more steps than this is in no corridor.
inline constexpr int kMostStepsInACorridor = 4;
// A unit looks this far along a corridor for a place to pass.
inline constexpr int kLongestCorridor = 256;
// The part of a step that it is worth to leave a resting unit alone. A fixed rule would strand
// some units, so one choice in so many ignores it.
inline constexpr double kCourtesy = 0.9;
inline constexpr int kChoicesForEachRudeOne = 5;

// A unit looks for a way round whenever it has lost this many more ticks. If it finds none, it
// waits longer, by a part of its stall.
inline constexpr int kLostTicksForASearch = 12;
inline constexpr double kBackOff = 0.5;
// One that a holder stops looks at once, unless it has stalled for longer than this.
inline constexpr int kFreshStall = 2;
// With fewer free moves than this, it waits until it has stalled for long.
inline constexpr int kFreeMovesToSearch = 3;
inline constexpr int kStallWhenBuried = 32;
// Its slowness is the part of about this many recent ticks that it has lost.
inline constexpr int kTicksOfSlowness = 12;
// In steps, what it costs to walk into a resting unit, and at most into a slow one.
inline constexpr double kPriceOfResting = 1;
inline constexpr double kMostPriceOfSlowness = 8;
// They rise by as much again for each so many ticks of the searcher's frustration, and the first by
// the square of that.
inline constexpr double kFrustrationForEachPrice = 32;
// A jam ends where so many steps are free, and is followed for no more than kLongestJam.
inline constexpr int kStepsPastAJam = 8;
inline constexpr int kLongestJam = 96;
// The way round must save this many steps, and this part of the jam's price.
inline constexpr double kLeastSaving = 4;
inline constexpr double kLeastSavedPart = 0.25;
// The search counts the cost that is left this much higher, which breaks its ties toward the goal.
inline constexpr double kGreed = 1.02;
// The positions that one search may visit, and that all may in a tick: in any crowd, and for each
// unit. A search that finds a way is charged only a part of its visits.
inline constexpr int kMostVisits = 4096;
inline constexpr int kVisitsOfATick = 256;
inline constexpr int kVisitsForEachUnit = 1;
inline constexpr double kChargeForSuccess = 0.25;

// A unit that is put out of its rest grows this much more upset, and calms by 1 for each tick of
// rest. Above kUpsetBeforeDetour it comes back by a way round, lest two put each other out for
// ever.
inline constexpr int kUpsetOfAPush = 16;
inline constexpr int kUpsetBeforeDetour = 24;
inline constexpr int kMostUpset = 1024;
// After this stall a unit may give up its priority, at one search in so many.
inline constexpr int kStallBeforeYielding = 64;
inline constexpr int kSearchesForEachYield = 3;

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
// It presses on through narrows if so many places beyond are nearer, by so many steps for each cell
// of its size.
inline constexpr int kPlacesOfRoom = 6;
inline constexpr int kStepsWorthPressing = 2;
// Once it has lost this many ticks near its goal it takes only free moves, so that all come to
// rest.
inline constexpr int kMostJostling = 400;
// What a step of the search for a place weighs against a step nearer to the goal.
inline constexpr double kPriceOfWalkingRound = 0.25;

// Only this many steps of a detour are kept, so that a state stays short.
inline constexpr int kLongestDetour = 32;
// No detour is followed for more ticks.
inline constexpr int kMostPatience = 128;

}  // namespace gridwend::core::crowd
