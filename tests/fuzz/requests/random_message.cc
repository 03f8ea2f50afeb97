#include "tests/fuzz/requests/random_message.h"

#include <limits>
#include <string>

#include "absl/strings/match.h"

namespace gridwend::server {
namespace {

using Field = google::protobuf::FieldDescriptor;

// False once the bytes have run out.
bool Rarely(FuzzedDataProvider& data) { return data.ConsumeIntegral<uint8_t>() >= 248; }

template <typename Integer>
Integer RandomInteger(FuzzedDataProvider& data, Integer usual_least, Integer usual_most) {
  if (!Rarely(data)) return data.ConsumeIntegralInRange<Integer>(usual_least, usual_most);
  using Limits = std::numeric_limits<Integer>;
  return data.PickValueInArray<Integer>({Limits::min(), Limits::max(), Limits::max() - 3,
                                         static_cast<Integer>(-1), 0, 32, 33, 128, 32767, 32768,
                                         data.ConsumeIntegral<Integer>()});
}

int32_t RandomInt32(const Field& field, FuzzedDataProvider& data) {
  if (field.name() == "cluster_size") return RandomInteger(data, 4, 12);
  if (field.name() == "floor" || field.name() == "floors") return RandomInteger(data, 0, 5) / 4;
  const bool is_side =
      field.name() == "size" || field.name() == "width" || field.name() == "height";
  return is_side ? RandomInteger(data, 1, 4) : RandomInteger(data, 0, 39);
}

double RandomDouble(FuzzedDataProvider& data) {
  if (!Rarely(data)) return data.PickValueInArray({1.0, 1.5, 2.0, 0.0, 3.0, 7.5, 40.0});
  using Limits = std::numeric_limits<double>;
  return data.PickValueInArray({Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
                                Limits::max(), Limits::denorm_min(), -1.0, 0.01, 1e4, 0x1p31,
                                1e19});
}

std::string RandomText(const Field& field, FuzzedDataProvider& data) {
  if (Rarely(data)) return data.ConsumeRandomLengthString(200);
  const std::string& name = field.name();
  if (name == "map" || name == "new_name")
    return data.PickValueInArray({"high", "compact", "floors", "hexagons"});
  if (name == "agent" || name == "agents") return data.PickValueInArray({"default", "wide", ""});
  if (name == "in_sight") return data.PickValueInArray({"", "", "", "default", "wide"});
  if (name == "symbols") return data.PickValueInArray({".", "S", "@", ".S@", "S@"});
  if (absl::StrContains("request_id prefix page_token state", name))
    return data.PickValueInArray({"", "c"});
  return data.PickValueInArray({"ground", "swamp", "wall"});
}

void AddValue(google::protobuf::Message& message, const Field& field, FuzzedDataProvider& data) {
  using Access = google::protobuf::Reflection;
  const Access& access = *message.GetReflection();
  const auto put = [&](auto set, auto add, auto value) {
    (access.*(field.is_repeated() ? add : set))(&message, &field, value);
  };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return FillRandomly(field.is_repeated() ? *access.AddMessage(&message, &field)
                                              : *access.MutableMessage(&message, &field),
                          data);
    case Field::CPPTYPE_STRING:
      return put(&Access::SetString, &Access::AddString, RandomText(field, data));
    case Field::CPPTYPE_ENUM:
      return put(&Access::SetEnumValue, &Access::AddEnumValue,
                 RandomInteger(data, 0, field.enum_type()->value_count() - 1));
    case Field::CPPTYPE_BOOL:
      return put(&Access::SetBool, &Access::AddBool, data.ConsumeBool());
    case Field::CPPTYPE_DOUBLE:
      return put(&Access::SetDouble, &Access::AddDouble, RandomDouble(data));
    case Field::CPPTYPE_INT32:
      return put(&Access::SetInt32, &Access::AddInt32, RandomInt32(field, data));
    case Field::CPPTYPE_INT64:
      return put(&Access::SetInt64, &Access::AddInt64, RandomInteger<int64_t>(data, 0, 100));
    case Field::CPPTYPE_UINT64:
      return put(&Access::SetUInt64, &Access::AddUInt64, RandomInteger<uint64_t>(data, 0, 1));
    default:
      std::abort();  // The API has gained a type of field.
  }
}

// Most paths would otherwise be refused before any search.
bool NeedsAnAbsentTurn(const google::protobuf::Message& message, const Field& field) {
  const Field* turn = message.GetDescriptor()->FindFieldByName("turn");
  return turn != nullptr && !message.GetReflection()->HasField(message, turn) &&
         (field.name() == "points_left" || field.name() == "overdraw" || field.name() == "stops");
}

}  // namespace

void FillRandomly(google::protobuf::Message& message, FuzzedDataProvider& data) {
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const Field& field = *message.GetDescriptor()->field(i);
    const bool is_optional = field.containing_oneof() != nullptr;
    int count =
        is_optional ? static_cast<int>(data.ConsumeBool()) : static_cast<int>(!Rarely(data));
    if (field.is_repeated()) count = data.PickValueInArray({1, 0, 2, 0, 1, 4});
    if (field.name() == "floors" && !Rarely(data)) count = 0;
    if (NeedsAnAbsentTurn(message, field) && !Rarely(data)) count = 0;
    while (count-- > 0) AddValue(message, field, data);
  }
}

}  // namespace gridwend::server
