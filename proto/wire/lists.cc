#include "proto/wire/lists.h"

namespace gridwend::wire {
namespace {

void AddPoint(const Writer& way, Point point, Numbers<int32_t>& coordinates,
              Numbers<int32_t>& floors) {
  if (point.floor != 0 || !floors.empty() || way.with_floors()) {
    floors.Resize(coordinates.size() / 2, 0);
    floors.Add(point.floor);
  }
  coordinates.Add(point.x);
  coordinates.Add(point.y);
}

// Lists that do not fit each other fail the Reader, and hold no points.
class PackedPoints {
 public:
  PackedPoints(Reader& way, const Numbers<int32_t>& coordinates, const Numbers<int32_t>& floors)
      : coordinates_(coordinates), floors_(floors) {
    if (coordinates.size() % 2 != 0) {
      way.Fail("coordinates has ", coordinates.size(),
               " numbers; it needs an x and a y for each point");
    } else if (!floors.empty() && floors.size() != coordinates.size() / 2) {
      way.Fail("floors has ", floors.size(), " numbers for ", coordinates.size() / 2,
               " points; it needs one for each, or none");
    } else {
      size_ = coordinates.size() / 2;
    }
  }

  int size() const { return size_; }
  Point operator[](int i) const {
    return {coordinates_[2 * i], coordinates_[2 * i + 1], floors_.empty() ? 0 : floors_[i]};
  }

 private:
  const Numbers<int32_t>& coordinates_;
  const Numbers<int32_t>& floors_;
  int size_ = 0;
};

}  // namespace

void Carry(Writer& /*way*/, const std::map<std::string, double>& items, CostsByName& list) {
  for (const auto& [name, value] : items) list[ToWireText(name)] = value;
}

void Carry(Reader& way, std::map<std::string, double>& items, const CostsByName& list) {
  // Far more than any rules have terrains. The engine names the faults of a shorter list.
  constexpr size_t kMostCosts = 4096;
  if (list.size() > kMostCosts)
    return way.Fail("an agent has ", list.size(), " costs, and so more than there are terrains");
  items.insert(list.begin(), list.end());
}

void WritePoints(Writer& way, const std::vector<Point>& points, Numbers<int32_t>& coordinates,
                 Numbers<int32_t>& floors) {
  coordinates.Reserve(coordinates.size() + 2 * static_cast<int>(points.size()));
  for (const Point point : points) AddPoint(way, point, coordinates, floors);
}

void ReadPoints(Reader& way, std::vector<Point>& points, const Numbers<int32_t>& coordinates,
                const Numbers<int32_t>& floors) {
  const PackedPoints packed(way, coordinates, floors);
  if (points.empty()) points.reserve(packed.size());
  for (int i = 0; i < packed.size(); ++i) {
    core::SpendOnTurn(i, 10);
    points.push_back(packed[i]);
  }
}

void Carry(Writer& way, const std::vector<Fence>& fences, v1::Fences& message) {
  for (const auto& [a, b] : fences) {
    for (const Point cell : {a, b})
      AddPoint(way, cell, *message.mutable_coordinates(), *message.mutable_floors());
  }
}

void Carry(Reader& way, std::vector<Fence>& fences, const v1::Fences& message) {
  if (message.coordinates_size() % 4 != 0) {
    return way.Fail("Fences.coordinates has ", message.coordinates_size(),
                    " numbers; it needs an x and a y for both cells of each fence");
  }
  const PackedPoints cells(way, message.coordinates(), message.floors());
  if (fences.empty()) fences.reserve(cells.size() / 2);
  for (int i = 0; i < cells.size(); i += 2) {
    core::SpendOnTurn(i / 2, 20);
    fences.push_back({cells[i], cells[i + 1]});
  }
}

void Carry(Writer& way, const std::vector<FieldCell>& cells, v1::FieldCells& message) {
  for (const auto& [position, cost, step] : cells) {
    AddPoint(way, position, *message.mutable_coordinates(), *message.mutable_floors());
    for (const int number : {step.x, step.y}) message.add_steps(number);
    message.add_costs(cost);
  }
}

void Carry(Reader& way, std::vector<FieldCell>& cells, const v1::FieldCells& message) {
  const PackedPoints positions(way, message.coordinates(), message.floors());
  const int count = message.costs_size();
  if (positions.size() != count || message.steps_size() != 2 * count) {
    return way.Fail("the lists of a field differ in length");
  }
  for (int i = 0; i < count; ++i) {
    cells.push_back({.position = positions[i],
                     .cost = message.costs(i),
                     .step = {message.steps(2 * i), message.steps(2 * i + 1)}});
  }
}

void CarryGraph(Writer& /*way*/, const Inspection& layer, v1::InspectMapResponse& message) {
  for (const Point gate : layer.transitions) {
    for (const int number : {gate.x, gate.y}) message.add_transitions(number);
  }
  for (const auto& [from, to, cost] : layer.edges) {
    for (const int number : {from.x, from.y, to.x, to.y}) message.add_edges(number);
    message.add_edge_costs(cost);
  }
}

void CarryGraph(Reader& way, Inspection& layer, const v1::InspectMapResponse& message) {
  const Numbers<int32_t>& gates = message.transitions();
  const Numbers<int32_t>& ends = message.edges();
  if (gates.size() % 2 != 0 || ends.size() != 4 * message.edge_costs_size())
    return way.Fail("the lists of a graph differ in length");
  const auto at = [&](const Numbers<int32_t>& list, int i) {
    return Point{list[i], list[i + 1], layer.window.floor};
  };
  for (int i = 0; i < gates.size(); i += 2) layer.transitions.push_back(at(gates, i));
  for (int i = 0; i < ends.size(); i += 4)
    layer.edges.push_back({at(ends, i), at(ends, i + 2), message.edge_costs(i / 4)});
}

void Carry(Writer& way, const std::vector<std::vector<double>>& rows, Numbers<double>& list) {
  for (const std::vector<double>& row : rows) Carry(way, row, list);
}

void Carry(Reader& way, std::vector<std::vector<double>>& rows, const Numbers<double>& list) {
  rows.resize(1);
  Carry(way, rows[0], list);
}

void Carry(Writer& /*way*/, absl::Duration time, google::protobuf::Duration& message) {
  message.set_seconds(absl::IDivDuration(time, absl::Seconds(1), &time));
  message.set_nanos(static_cast<int32_t>(absl::ToInt64Nanoseconds(time)));
}

void Carry(Reader& /*way*/, absl::Duration& time, const google::protobuf::Duration& message) {
  time = absl::Seconds(message.seconds()) + absl::Nanoseconds(message.nanos());
}

}  // namespace gridwend::wire
