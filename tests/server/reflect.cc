#include "tests/server/reflect.h"

#include <memory>
#include <stdexcept>
#include <vector>

#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/text_format.h"

namespace gridwend::server {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::TextFormat;

std::vector<const FieldDescriptor*> SetFields(const Message& message, const Names& skipped) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  std::erase_if(fields,
                [&](const FieldDescriptor* field) { return skipped.contains(field->name()); });
  return fields;
}

// Sets a single value, or adds one to a list.
void SetFromText(Message& message, const FieldDescriptor& field, const std::string& text) {
  if (!TextFormat::ParseFieldValueFromString(text, &field, &message))
    throw std::runtime_error(text + " is no " + field.full_name());
}

std::string AnyValue(const FieldDescriptor& field, std::mt19937* random) {
  const auto pick = [&](int first, int last) {
    return random == nullptr ? first : first + static_cast<int>((*random)() % (last - first + 1));
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return pick(1, 2) == 1 ? "true" : "false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return absl::StrCat(field.enum_type()->value_count() -
                          pick(1, field.enum_type()->value_count() - 1));
    case FieldDescriptor::CPPTYPE_STRING:
      return absl::StrCat("'text", pick(2, 999), "'");
    default:
      return absl::StrCat(pick(2, 999));
  }
}

// Packed lists hold one, two or four numbers for each of their two items.
int LengthOf(const FieldDescriptor& field) {
  if (!field.is_repeated() || field.is_map()) return 1;
  if (field.cpp_type() != FieldDescriptor::CPPTYPE_INT32 || field.name() == "floors") return 2;
  return field.name() == "edges" ? 8 : 4;
}

std::string Changed(const FieldDescriptor& field, const std::string& text) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return "false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return absl::StrCat(field.enum_type()->FindValueByName(text)->number() - 1);
    case FieldDescriptor::CPPTYPE_STRING:
      return text + " 'x'";
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return absl::StrCat(std::stod(text) * 0.75);
    default:
      return absl::StrCat(std::stoll(text) + 1);
  }
}

// `part` lies within a message that `visit` looks at.
void ChangeEach(Message& part, const Names& skipped,
                const std::function<void(const std::string&)>& visit) {
  const google::protobuf::Reflection& reflection = *part.GetReflection();
  for (const FieldDescriptor* field : SetFields(part, skipped)) {
    const int last = field->is_repeated() ? reflection.FieldSize(part, field) - 1 : -1;
    if (field->message_type() != nullptr) {
      ChangeEach(last < 0 ? *reflection.MutableMessage(&part, field)
                          : *reflection.MutableRepeatedMessage(&part, field, last),
                 {}, visit);
    } else if (field->enum_type() == nullptr || field->enum_type()->value_count() > 2) {
      std::string old;
      TextFormat::PrintFieldValueToString(part, field, last, &old);
      const auto put = [&](const std::string& text) {
        if (last >= 0) reflection.RemoveLast(&part, field);
        SetFromText(part, *field, text);
      };
      put(Changed(*field, old));
      visit(field->full_name());
      put(old);
    }
  }
}

}  // namespace

void Fill(Message& message, const Names& skipped, std::mt19937* random) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const FieldDescriptor* field = message.GetDescriptor()->field(index);
    const auto* choice = field->containing_oneof();
    if (skipped.contains(field->name()) ||
        (choice != nullptr && reflection.HasOneof(message, choice) &&
         (random == nullptr || (*random)() % 2 == 0)))
      continue;
    const bool is_set = field->is_repeated() ? reflection.FieldSize(message, field) > 0
                                             : reflection.HasField(message, field);
    for (int i = 0; !is_set && i < LengthOf(*field); ++i) {
      if (field->message_type() == nullptr) {
        SetFromText(message, *field, AnyValue(*field, random));
      } else if (field->is_repeated()) {
        reflection.AddMessage(&message, field);
      }
    }
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) Fill(*reflection.MutableMessage(&message, field), {}, random);
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      Fill(*reflection.MutableRepeatedMessage(&message, field, i), {}, random);
    }
  }
}

Names Leaves(const Message& message, const Names& skipped) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  Names leaves;
  for (const FieldDescriptor* field : SetFields(message, skipped)) {
    const int count = field->is_repeated() ? reflection.FieldSize(message, field) : 0;
    for (int i = field->is_repeated() ? 0 : -1; i < count; ++i) {
      const std::string place = i < 0 ? field->name() : absl::StrCat(field->name(), "[", i, "]");
      if (field->message_type() == nullptr) {
        std::string value;
        TextFormat::PrintFieldValueToString(message, field, i, &value);
        leaves.insert(absl::StrCat(place, "=", value));
        continue;
      }
      for (const std::string& leaf :
           Leaves(i < 0 ? reflection.GetMessage(message, field)
                        : reflection.GetRepeatedMessage(message, field, i))) {
        leaves.insert(absl::StrCat(place, ".", leaf));
      }
    }
  }
  return leaves;
}

void ForEachChange(const Message& message, const Names& skipped,
                   const std::function<void(const Message&, const std::string&)>& visit) {
  const std::unique_ptr<Message> copy(message.New());
  copy->CopyFrom(message);
  // Reading a map would detach the entry that is being changed, so `visit` reads a copy of the
  // copy.
  ChangeEach(*copy, skipped, [&](const std::string& field) {
    const std::unique_ptr<Message> changed(message.New());
    if (!TextFormat::ParseFromString(copy->DebugString(), changed.get()))
      throw std::runtime_error("cannot copy " + field);
    visit(*changed, field);
  });
}

}  // namespace gridwend::server
