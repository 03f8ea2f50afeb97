#pragma once

#include <functional>
#include <random>
#include <set>
#include <string>

#include "google/protobuf/message.h"

// Fills, changes and compares any message by reflection, so that a new field is tested unasked.
namespace gridwend::server {

using google::protobuf::Message;
using Names = std::set<std::string>;

// Gives a value to every field that has none, at any depth, but for the top-level ones `skipped`.
// Without `random`, it is the plainest that is not the default. With it, values differ, and so does
// the choice of each bool, enum and oneof.
void Fill(Message& message, const Names& skipped, std::mt19937* random = nullptr);

// "rules.agents[0].size=2" for each value that is set.
Names Leaves(const Message& message, const Names& skipped = {});

// Calls `visit` with a copy of `message` for each value in it, changed a little, and with the
// field's full name. In a list, it changes the last item.
void ForEachChange(const Message& message, const Names& skipped,
                   const std::function<void(const Message&, const std::string&)>& visit);

}  // namespace gridwend::server
