#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include "google/protobuf/message.h"

namespace gridwend::server {

// Fills any request of the API from a fuzzer's bytes. Most values make sense on the fuzzer's maps,
// so that requests get past the checks, and the rest are extremes or arbitrary.
void FillRandomly(google::protobuf::Message& message, FuzzedDataProvider& data);

}  // namespace gridwend::server
