#pragma once

#include <string>

#include "client/cli/json_writer.h"
#include "gridwend/crowd.h"

// A crowd's plan, for people and in JSON.
namespace gridwend::cli {

// Whether each unit has arrived or is moving.
bool AllHaveAWay(const CrowdPlan& plan);

// "40 units, 96 ticks: 38 arrived, 2 moving".
std::string DescribeCrowd(const CrowdPlan& plan);

void PrintPlan(const CrowdPlan& plan);
void AddPlan(JsonWriter& json, const CrowdPlan& plan);

}  // namespace gridwend::cli
