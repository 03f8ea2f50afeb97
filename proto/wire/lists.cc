#include "proto/wire/lists.h"

namespace gridwend::wire {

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

void Carry(Writer& /*way*/, const std::vector<Point>& points, Numbers<int32_t>& list) {
  list.Reserve(list.size() + 2 * static_cast<int>(points.size()));
  for (const Point point : points) {
    list.AddAlreadyReserved(point.x);
    list.AddAlreadyReserved(point.y);
  }
}

void Carry(Reader& way, std::vector<Point>& points, const Numbers<int32_t>& list) {
  if (list.size() % 2 != 0) {
    return way.Fail("coordinates has ", list.size(),
                    " numbers; it needs an x and a y for each point");
  }
  if (points.empty()) points.reserve(list.size() / 2);
  for (int i = 0; i < list.size(); i += 2) {
    core::SpendOnTurn(i / 2, 10);
    points.push_back({list[i], list[i + 1]});
  }
}

void Carry(Writer& /*way*/, const std::vector<FieldCell>& cells, v1::FieldCells& message) {
  for (const auto& [position, cost, step] : cells) {
    for (const int number : {position.x, position.y}) message.add_coordinates(number);
    for (const int number : {step.x, step.y}) message.add_steps(number);
    message.add_costs(cost);
  }
}

void Carry(Reader& way, std::vector<FieldCell>& cells, const v1::FieldCells& message) {
  const int count = message.costs_size();
  if (message.coordinates_size() != 2 * count || message.steps_size() != 2 * count) {
    return way.Fail("the lists of a field differ in length");
  }
  for (int i = 0; i < count; ++i) {
    cells.push_back({.position = {message.coordinates(2 * i), message.coordinates(2 * i + 1)},
                     .cost = message.costs(i),
                     .step = {message.steps(2 * i), message.steps(2 * i + 1)}});
  }
}

void Carry(Writer& /*way*/, const std::vector<GraphEdge>& edges, v1::InspectMapResponse& message) {
  for (const auto& [from, to, cost] : edges) {
    for (const int number : {from.x, from.y, to.x, to.y}) message.add_edges(number);
    message.add_edge_costs(cost);
  }
}

void Carry(Reader& way, std::vector<GraphEdge>& edges, const v1::InspectMapResponse& message) {
  const Numbers<int32_t>& ends = message.edges();
  if (ends.size() != 4 * message.edge_costs_size())
    return way.Fail("the lists of a graph differ in length");
  for (int i = 0; i < ends.size(); i += 4) {
    edges.push_back(
        {{ends[i], ends[i + 1]}, {ends[i + 2], ends[i + 3]}, message.edge_costs(i / 4)});
  }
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
