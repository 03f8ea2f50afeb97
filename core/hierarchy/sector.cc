#include "core/hierarchy/sector.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/kernels/dispatch.h"

namespace gridwend::core {
namespace {

size_t CountCrossings(const Sector& sector) {
  return static_cast<size_t>(sector.gates()) * sector.gates();
}

bool LookTheSame(const Sector& a, const Sector& b) {
  if (a.side_starts != b.side_starts || a.symmetric != b.symmetric) return false;
  return a.crossings == b.crossings ||
         (a.crossings->offsets == b.crossings->offsets &&
          std::memcmp(a.crossings->costs.data(), b.crossings->costs.data(),
                      CountCrossings(a) * sizeof(float)) == 0);
}

// Tables are written in ascending order, so what a kernel writes past a row is overwritten later.
class TableMaker {
 public:
  TableMaker(const Cut& cut, const Sector& sector)
      : cut_(cut), sector_(sector), seam_(sector.seam), gates_(sector.gates()) {
    tables_->costs.resize(sector.SeamTableSize() + kMaxLanes);
    tables_->choices.resize(seam_ + sector.SeamTableSize() + CountCrossings(sector) + kMaxLanes);
    crossings_->offsets.resize(gates_);
    crossings_->costs.resize(CountCrossings(sector) + kMaxLanes);
    rows_.resize(seam_);
  }

  void Make(int shift, Sector& sector) {
    CopyOffsets(shift);
    CloseSeam();
    JoinGates(Heading::kAway);
    if (!sector_.symmetric) JoinGates(Heading::kToward);
    Cross();
    sector.tables = std::move(tables_);
    sector.crossings = std::move(crossings_);
  }

 private:
  const Sector& Half(int half) const { return *sector_.halves[half]; }
  int SeamColumn(int half) const { return Half(half).side_starts[cut_.SeamSide(half)]; }
  const float* HalfRow(int half, int column) const {
    return Half(half).crossings->costs.data() + static_cast<ptrdiff_t>(column) * Half(half).gates();
  }

  // Calls `visit(column in the half, column in the sector, count, side)` for a half's outer gates.
  template <typename Visit>
  void ForEachSide(int half, const Visit& visit) const {
    for (int side = 0; side < kSides; ++side) {
      if (side == cut_.SeamSide(half)) continue;
      visit(Half(half).side_starts[side],
            sector_.side_starts[side] + half * sector_.in_first_half[side],
            Half(half).GatesOn(side), side);
    }
  }

  void CopyRow(int half, int column, float* out) const {
    ForEachSide(half, [&](int from, int to, int count, int /*side*/) {
      std::copy_n(HalfRow(half, column) + from, count, out + to);
    });
  }

  void CopyOffsets(int shift) {
    std::copy_n(Half(0).crossings->offsets.begin() + SeamColumn(0), seam_,
                tables_->choices.begin());
    for (int half = 0; half < 2; ++half) {
      ForEachSide(half, [&](int from, int to, int count, int side) {
        const int start = side / 2 != cut_.axis ? half * shift : 0;
        for (int i = 0; i < count; ++i) {
          crossings_->offsets[to + i] = start + Half(half).crossings->offsets[from + i];
        }
      });
    }
  }

  void CloseSeam() {
    const int stride = (seam_ + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
    std::vector<float> costs(static_cast<size_t>(seam_) * stride);
    std::vector<int32_t> choices(costs.size());
    for (int from = 0; from < seam_; ++from) {
      const float* first = HalfRow(0, SeamColumn(0) + from) + SeamColumn(0);
      const float* second = HalfRow(1, SeamColumn(1) + from) + SeamColumn(1);
      const size_t row = static_cast<size_t>(from) * stride;
      for (int to = 0; to < seam_; ++to) {
        costs[row + to] = std::min(first[to], second[to]);
        choices[row + to] =
            second[to] < first[to] ? Sector::kThroughSecondHalf : Sector::kThroughFirstHalf;
      }
    }
    kernels_.close(costs.data(), choices.data(), seam_, stride);
    for (ptrdiff_t from = 0; from < seam_; ++from) {
      std::copy_n(&costs[from * stride], seam_, &tables_->costs[from * seam_]);
      std::copy_n(&choices[from * stride], seam_, &tables_->choices[seam_ + from * seam_]);
    }
  }

  // Between each seam gate and each gate, without leaving the gate's half.
  std::vector<float> ReadLastLegs(Heading heading) const {
    std::vector<float> legs(static_cast<size_t>(seam_) * gates_ + kMaxLanes);
    for (int half = 0; half < 2; ++half) {
      for (int seam_gate = 0; seam_gate < seam_; ++seam_gate) {
        float* out = &legs[static_cast<size_t>(seam_gate) * gates_];
        if (heading == Heading::kAway) {
          CopyRow(half, SeamColumn(half) + seam_gate, out);
          continue;
        }
        ForEachSide(half, [&](int from, int to, int count, int /*side*/) {
          for (int i = 0; i < count; ++i)
            out[to + i] = HalfRow(half, from + i)[SeamColumn(half) + seam_gate];
        });
      }
    }
    return legs;
  }

  void JoinGates(Heading heading) {
    const std::vector<float> legs = ReadLastLegs(heading);
    for (int seam_gate = 0; seam_gate < seam_; ++seam_gate) {
      int count = 0;
      // The gate itself comes first, and so wins ties.
      for (int turn = 0, other = seam_gate; turn < seam_;
           ++turn, other = other + 1 < seam_ ? other + 1 : 0) {
        const auto [from, to] =
            heading == Heading::kAway ? std::pair(seam_gate, other) : std::pair(other, seam_gate);
        const float between = tables_->costs[static_cast<size_t>(from) * seam_ + to];
        rows_[count] = {&legs[static_cast<size_t>(other) * gates_], between, other};
        count += static_cast<int>(between != kNoRoute);
      }
      const ptrdiff_t row = sector_.GateRow(seam_gate, heading);
      std::fill_n(&tables_->costs[row], gates_, kNoRoute);
      kernels_.fold_choosing(rows_.data(), count, gates_, &tables_->costs[row],
                             &tables_->choices[seam_ + row]);
    }
  }

  void Cross() {
    uint16_t* choices = &tables_->choices[seam_ + sector_.SeamTableSize()];
    float* costs = crossings_->costs.data();
    for (int side = 0; side < kSides; ++side) {
      for (Gate gate = {side, 0}; gate.index < sector_.GatesOn(side); ++gate.index) {
        const int half = sector_.HalfOf(gate);
        const int column = Half(half).ColumnOf(sector_.InHalf(gate));
        const float* to_seam = HalfRow(half, column) + SeamColumn(half);
        int count = 0;
        for (int seam_gate = 0; seam_gate < seam_; ++seam_gate) {
          rows_[count] = {&tables_->costs[sector_.GateRow(seam_gate, Heading::kAway)],
                          to_seam[seam_gate], seam_gate};
          count += static_cast<int>(to_seam[seam_gate] != kNoRoute);
        }
        std::fill_n(costs, gates_, kNoRoute);
        CopyRow(half, column, costs);
        kernels_.fold_choosing(rows_.data(), count, gates_, costs, choices);
        costs += gates_;
        choices += gates_;
      }
    }
  }

  const Kernels& kernels_ = ActiveKernels();
  const Cut& cut_;
  const Sector& sector_;
  int seam_;
  int gates_;
  std::shared_ptr<SeamTables> tables_ = MakeMapPart<SeamTables>();
  std::shared_ptr<Crossings> crossings_ = MakeMapPart<Crossings>();
  std::vector<AddedRow> rows_;
};

}  // namespace

std::shared_ptr<Sector> OutlineSector(const Cut& cut,
                                      const std::array<std::shared_ptr<const Sector>, 2>& halves) {
  std::shared_ptr<Sector> sector = MakeMapPart<Sector>();
  sector->halves = halves;
  sector->seam = halves[0]->GatesOn(cut.SeamSide(0));
  sector->symmetric = halves[0]->symmetric && halves[1]->symmetric;
  sector->height = 1 + std::max(halves[0]->height, halves[1]->height);
  for (int side = 0; side < kSides; ++side) {
    const int first = side == cut.SeamSide(0) ? 0 : halves[0]->GatesOn(side);
    const int second = side == cut.SeamSide(1) ? 0 : halves[1]->GatesOn(side);
    sector->in_first_half[side] = first;
    sector->side_starts[side + 1] = sector->side_starts[side] + first + second;
  }
  return sector;
}

void FillSector(const Cut& cut, int shift, const Sector* old, Sector& sector) {
  if (old != nullptr && LookTheSame(*old->halves[0], *sector.halves[0]) &&
      LookTheSame(*old->halves[1], *sector.halves[1])) {
    sector.tables = old->tables;
    sector.crossings = old->crossings;
  } else {
    TableMaker(cut, sector).Make(shift, sector);
    if (old != nullptr && LookTheSame(*old, sector)) sector.crossings = old->crossings;
  }
  sector.costs = sector.tables->costs.data();
  sector.choices = sector.tables->choices.data();
}

int64_t SectorBytes(const Sector& sector) {
  const size_t entries = sector.SeamTableSize() + CountCrossings(sector) + size_t{2} * kMaxLanes;
  return static_cast<int64_t>(sizeof(Sector) + sizeof(SeamTables) + sizeof(Crossings) +
                              entries * (sizeof(float) + sizeof(uint16_t)) +
                              (sector.seam + sector.gates()) * sizeof(uint16_t));
}

}  // namespace gridwend::core
