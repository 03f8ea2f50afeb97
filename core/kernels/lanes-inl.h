// A fixed number of lanes, in as many of this instruction set's vectors as that takes. Like the
// other -inl.h files, kernels.cc includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T, int kCount = kLanes>
struct Lanes {
  // Vectors of more than 32 bytes measured slower, since the loops here are short.
  using Tag = hn::CappedTag<T, std::min<size_t>(kCount, 32 / sizeof(T))>;
  static constexpr int kWidth = hn::MaxLanes(Tag());
  static constexpr int kParts = kCount / kWidth;

  hn::Vec<Tag> parts[kParts];
};

// Returns the Lanes whose part `p` is `part`.
#undef GRIDWEND_FOR_EACH_PART
#define GRIDWEND_FOR_EACH_PART(part)                                        \
  [[maybe_unused]] const typename Lanes<T, kCount>::Tag tag;                \
  [[maybe_unused]] constexpr int kWidth = Lanes<T, kCount>::kWidth;         \
  Lanes<T, kCount> out;                                                     \
  for (int p = 0; p < Lanes<T, kCount>::kParts; ++p) out.parts[p] = (part); \
  return out

template <int kCount = kLanes, typename T>
HWY_INLINE Lanes<T, kCount> Load(const T* from) {
  GRIDWEND_FOR_EACH_PART(hn::LoadU(tag, from + p * kWidth));
}

template <typename T, int kCount>
HWY_INLINE void Store(Lanes<T, kCount> lanes, T* to) {
  using Type = Lanes<T, kCount>;
  for (int p = 0; p < Type::kParts; ++p)
    hn::StoreU(lanes.parts[p], typename Type::Tag(), to + p * Type::kWidth);
}

template <typename Tag, typename Narrow>
HWY_INLINE hn::Vec<Tag> LoadWidenedPart(Tag tag, const Narrow* from) {
  if constexpr (sizeof(hn::TFromD<Tag>) == sizeof(int64_t) && sizeof(Narrow) < sizeof(int32_t)) {
    return hn::PromoteTo(tag, LoadWidenedPart(hn::Rebind<int32_t, Tag>(), from));
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Narrow, Tag>(), from));
  }
}

template <typename T, int kCount = kLanes, typename Narrow>
HWY_INLINE Lanes<T> LoadWidened(const Narrow* from) {
  GRIDWEND_FOR_EACH_PART(LoadWidenedPart(tag, from + p * kWidth));
}

template <typename T, int kCount = kLanes>
HWY_INLINE Lanes<T, kCount> All(T value) {
  GRIDWEND_FOR_EACH_PART(hn::Set(tag, value));
}

template <typename T>
HWY_INLINE Lanes<T> LaneNumbers() {
  static constexpr T kNumbers[kLanes] = {0, 1, 2, 3, 4, 5, 6, 7};
  return Load(kNumbers);
}

// Sums of unsigned lanes saturate.
template <typename T, int kCount>
HWY_INLINE Lanes<T, kCount> operator+(Lanes<T, kCount> a, Lanes<T, kCount> b) {
  if constexpr (std::is_unsigned_v<T>) {
    GRIDWEND_FOR_EACH_PART(hn::SaturatedAdd(a.parts[p], b.parts[p]));
  } else {
    GRIDWEND_FOR_EACH_PART(hn::Add(a.parts[p], b.parts[p]));
  }
}

template <typename T, int kCount>
HWY_INLINE Lanes<T, kCount> operator-(Lanes<T, kCount> a, Lanes<T, kCount> b) {
  GRIDWEND_FOR_EACH_PART(hn::Sub(a.parts[p], b.parts[p]));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T, kCount> operator&(Lanes<T, kCount> a, Lanes<T, kCount> b) {
  GRIDWEND_FOR_EACH_PART(hn::And(a.parts[p], b.parts[p]));
}

// `seen` with the bits in which `a` and `b` differ.
template <typename T, int kCount>
HWY_INLINE Lanes<T, kCount> WithChanges(Lanes<T, kCount> seen, Lanes<T, kCount> a,
                                        Lanes<T, kCount> b) {
  GRIDWEND_FOR_EACH_PART(hn::Or(seen.parts[p], hn::Xor(a.parts[p], b.parts[p])));
}

template <typename T, int kCount>
HWY_INLINE bool IsZero(Lanes<T, kCount> lanes) {
  const typename Lanes<T, kCount>::Tag tag;
  auto any = lanes.parts[0];
  for (int p = 1; p < Lanes<T, kCount>::kParts; ++p) any = hn::Or(any, lanes.parts[p]);
  return hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T, kCount> Min(Lanes<T, kCount> a, Lanes<T, kCount> b) {
  GRIDWEND_FOR_EACH_PART(hn::Min(a.parts[p], b.parts[p]));
}

// Lane by lane: a < b ? yes : no
template <typename T, int kCount>
HWY_INLINE Lanes<T> IfLess(Lanes<T, kCount> a, Lanes<T> b, Lanes<T> yes, Lanes<T> no) {
  GRIDWEND_FOR_EACH_PART(hn::IfThenElse(hn::Lt(a.parts[p], b.parts[p]), yes.parts[p], no.parts[p]));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T> IfEqual(Lanes<T, kCount> a, Lanes<T> b, Lanes<T> yes, Lanes<T> no) {
  GRIDWEND_FOR_EACH_PART(hn::IfThenElse(hn::Eq(a.parts[p], b.parts[p]), yes.parts[p], no.parts[p]));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T> IfBit(Lanes<T, kCount> bits, int bit, Lanes<T> yes, Lanes<T> no) {
  GRIDWEND_FOR_EACH_PART(hn::IfThenElse(hn::TestBit(bits.parts[p], hn::Set(tag, T{1} << bit)),
                                        yes.parts[p], no.parts[p]));
}

// A bit for each lane in which a < b, or a == b.
template <bool kEqual = false, typename T>
HWY_INLINE unsigned LessBits(Lanes<T> a, Lanes<T> b) {
  unsigned bits = 0;
  for (int p = 0; p < Lanes<T>::kParts; ++p) {
    uint8_t bytes[8];
    hn::StoreMaskBits(typename Lanes<T>::Tag(),
                      kEqual ? hn::Eq(a.parts[p], b.parts[p]) : hn::Lt(a.parts[p], b.parts[p]),
                      bytes);
    bits |= unsigned{bytes[0]} << p * Lanes<T>::kWidth;
  }
  return bits;
}

template <typename T>
HWY_INLINE unsigned EqualBits(Lanes<T> a, Lanes<T> b) {
  return LessBits<true>(a, b);
}

// The bits of a block that lie among the `left` items that remain.
HWY_INLINE unsigned LanesBelow(int left) { return (1U << std::min(left, kLanes)) - 1; }

template <typename T>
HWY_INLINE T First(Lanes<T> lanes) {
  return hn::GetLane(lanes.parts[0]);
}

// The least lane, in every lane.
template <typename T, int kCount>
HWY_INLINE Lanes<T> Least(Lanes<T, kCount> lanes) {
  auto least = lanes.parts[0];
  for (int part = 1; part < Lanes<T>::kParts; ++part) least = hn::Min(least, lanes.parts[part]);
  GRIDWEND_FOR_EACH_PART(hn::MinOfLanes(tag, least));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T> Reverse(Lanes<T, kCount> lanes) {
  GRIDWEND_FOR_EACH_PART(hn::Reverse(tag, lanes.parts[Lanes<T>::kParts - 1 - p]));
}

// Lane i gets lane `order[i]` of one vector, modulo its width.
template <typename T, typename Vector>
HWY_INLINE Vector Shuffled(Vector vector, Vector order) {
  const typename Lanes<T>::Tag tag;
  const auto within = hn::And(order, hn::Set(tag, Lanes<T>::kWidth - 1));
  return hn::TableLookupLanes(vector, hn::IndicesFromVec(tag, within));
}

template <int kBy, typename T>
HWY_INLINE auto RotatedPart(Lanes<T> lanes, int p) {
  constexpr int kWidth = Lanes<T>::kWidth;
  constexpr int kParts = Lanes<T>::kParts;
  const auto upper = lanes.parts[(p + kParts - kBy / kWidth) % kParts];
  if constexpr (kBy % kWidth == 0) {
    return upper;
  } else {
    const auto lower = lanes.parts[(p + 2 * kParts - kBy / kWidth - 1) % kParts];
    const auto order = (LaneNumbers<T>() - All<T>(kBy)).parts[0];
    if constexpr (kParts == 1) return Shuffled<T>(upper, order);
    return hn::IfThenElse(hn::FirstN(typename Lanes<T>::Tag(), kBy % kWidth),
                          Shuffled<T>(lower, order), Shuffled<T>(upper, order));
  }
}

// Moves each lane up by `kBy`, or down if that is negative, round the end.
template <int kBy, typename T, int kCount>
HWY_INLINE Lanes<T> Rotate(Lanes<T, kCount> lanes) {
  GRIDWEND_FOR_EACH_PART(RotatedPart<(kBy + kLanes) % kLanes>(lanes, p));
}

// Moves each lane up by `kBy`, and takes in the first lanes of `filler`.
template <int kBy, typename T>
HWY_INLINE Lanes<T> Shift(Lanes<T> lanes, Lanes<T> filler) {
  return IfLess(LaneNumbers<T>(), All<T>(kBy), filler, Rotate<kBy>(lanes));
}

template <typename T, int kCount>
HWY_INLINE Lanes<T> LastInAll(Lanes<T, kCount> lanes) {
  GRIDWEND_FOR_EACH_PART(Shuffled<T>(lanes.parts[Lanes<T>::kParts - 1], hn::Set(tag, -1)));
}

// Lane i gets `table[indices[i]]`, modulo the width of one vector.
template <typename T, int kCount>
HWY_INLINE Lanes<T> LookUp(const T* table, Lanes<T, kCount> indices) {
  GRIDWEND_FOR_EACH_PART(Shuffled<T>(hn::LoadU(tag, table), indices.parts[p]));
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
