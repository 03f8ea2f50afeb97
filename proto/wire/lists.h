#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/interrupt.h"
#include "gridwend/queries.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "proto/wire/ways.h"

// The values whose form on the wire is not their plain one: lists, packed lists and times.
namespace gridwend::wire {

template <typename T>
using Numbers = google::protobuf::RepeatedField<T>;
using CostsByName = google::protobuf::Map<std::string, double>;

inline void Carry(Writer& /*way*/, const std::string& text, std::string& item) {
  item = ToWireText(text);
}
inline void Carry(Reader& /*way*/, std::string& text, const std::string& item) { text = item; }

template <typename T, typename Message>
void Carry(Writer& way, const std::vector<T>& items,
           google::protobuf::RepeatedPtrField<Message>& list) {
  for (const T& item : items) Carry(way, item, *list.Add());
}
template <typename T, typename Message>
void Carry(Reader& way, std::vector<T>& items,
           const google::protobuf::RepeatedPtrField<Message>& list) {
  for (const Message& message : list) {
    core::SpendOnTurn(items.size(), 50);
    Carry(way, items.emplace_back(), message);
  }
}

template <typename T>
void Carry(Writer& /*way*/, const std::vector<T>& items, Numbers<T>& list) {
  list.Add(items.begin(), items.end());
}
template <typename T>
void Carry(Reader& /*way*/, std::vector<T>& items, const Numbers<T>& list) {
  items.insert(items.end(), list.begin(), list.end());
}

inline void Carry(Writer& /*way*/, const std::vector<uint8_t>& items, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size());
}
inline void Carry(Reader& /*way*/, std::vector<uint8_t>& items, const std::string& bytes) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  items.insert(items.end(), first, first + bytes.size());
}

void Carry(Writer& way, const std::map<std::string, double>& items, CostsByName& list);
void Carry(Reader& way, std::map<std::string, double>& items, const CostsByName& list);

void WritePoints(Writer& way, const std::vector<Point>& points, Numbers<int32_t>& coordinates,
                 Numbers<int32_t>& floors);
void ReadPoints(Reader& way, std::vector<Point>& points, const Numbers<int32_t>& coordinates,
                const Numbers<int32_t>& floors);

// Pairs the points with a message's `coordinates` and `floors`.
void CarryPoints(Writer& way, const std::vector<Point>& points, auto& message) {
  WritePoints(way, points, *message.mutable_coordinates(), *message.mutable_floors());
}
void CarryPoints(Reader& way, std::vector<Point>& points, const auto& message) {
  ReadPoints(way, points, message.coordinates(), message.floors());
}

void Carry(Writer& way, const std::vector<Fence>& fences, v1::Fences& message);
void Carry(Reader& way, std::vector<Fence>& fences, const v1::Fences& message);

void Carry(Writer& way, const std::vector<FieldCell>& cells, v1::FieldCells& message);
void Carry(Reader& way, std::vector<FieldCell>& cells, const v1::FieldCells& message);

// The transitions and edges, which take their floor from the layer's window.
void CarryGraph(Writer& way, const Inspection& layer, v1::InspectMapResponse& message);
void CarryGraph(Reader& way, Inspection& layer, const v1::InspectMapResponse& message);

// A matrix travels without its shape, so it is read as one row, which the caller cuts.
void Carry(Writer& way, const std::vector<std::vector<double>>& rows, Numbers<double>& list);
void Carry(Reader& way, std::vector<std::vector<double>>& rows, const Numbers<double>& list);

void Carry(Writer& way, absl::Duration time, google::protobuf::Duration& message);
void Carry(Reader& way, absl::Duration& time, const google::protobuf::Duration& message);

}  // namespace gridwend::wire
