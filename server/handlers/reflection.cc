#include <set>

#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "server/handlers/handlers.h"

// gRPC 1.51's reflection service cannot ask for a token, and starts a thread for each caller. The
// two versions of the protocol are the same on the wire.
namespace gridwend::server {
namespace {

using google::protobuf::FileDescriptor;
using ReflectionRequest = grpc::reflection::v1::ServerReflectionRequest;
using ReflectionResponse = grpc::reflection::v1::ServerReflectionResponse;

// Naming the older version's descriptor also links it into the program.
const google::protobuf::DescriptorPool& KnownTypes() {
  return *grpc::reflection::v1alpha::ServerReflectionRequest::descriptor()->file()->pool();
}

void ListServices(ReflectionResponse& response) {
  // gRPC serves health itself. Naming its descriptor also links that into the program.
  std::set<std::string> names = {
      grpc::health::v1::HealthCheckRequest::descriptor()->file()->service(0)->full_name()};
  for (const Method& method : AllMethods()) {
    if (!method.path.empty()) names.insert(method.path.substr(1, method.path.rfind('/') - 1));
  }
  for (const std::string& name : names) {
    response.mutable_list_services_response()->add_service()->set_name(name);
  }
}

void AddWithImports(const FileDescriptor& file, ReflectionResponse& response) {
  google::protobuf::FileDescriptorProto described;
  file.CopyTo(&described);
  file.CopyJsonNameTo(&described);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      described.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i) AddWithImports(*file.dependency(i), response);
}

void SetNotFound(const std::string& name, ReflectionResponse& response) {
  response.mutable_error_response()->set_error_code(static_cast<int>(absl::StatusCode::kNotFound));
  response.mutable_error_response()->set_error_message(
      absl::StrCat("this server knows nothing of ", Quoted(name)));
}

void DescribeFile(const FileDescriptor* file, const std::string& name,
                  ReflectionResponse& response) {
  file != nullptr ? AddWithImports(*file, response) : SetNotFound(name, response);
}

// The API has no extensions.
void ListExtensions(const std::string& type, ReflectionResponse& response) {
  if (KnownTypes().FindMessageTypeByName(type) == nullptr) return SetNotFound(type, response);
  response.mutable_all_extension_numbers_response()->set_base_type_name(type);
}

ReflectionResponse AnswerReflection(const ReflectionRequest& request) {
  ReflectionResponse response;
  response.set_valid_host(request.host());
  *response.mutable_original_request() = request;
  if (request.has_list_services()) {
    ListServices(response);
  } else if (request.has_file_by_filename()) {
    const std::string& name = request.file_by_filename();
    DescribeFile(KnownTypes().FindFileByName(name), name, response);
  } else if (request.has_file_containing_symbol()) {
    const std::string& name = request.file_containing_symbol();
    DescribeFile(KnownTypes().FindFileContainingSymbol(name), name, response);
  } else if (request.has_all_extension_numbers_of_type()) {
    ListExtensions(request.all_extension_numbers_of_type(), response);
  } else {
    SetNotFound(request.file_containing_extension().containing_type(), response);
  }
  return response;
}

void ReflectNext(const CallPtr& call) {
  call->Read<ReflectionRequest>([call](const Shared<ReflectionRequest>& request) {
    constexpr size_t kMostBytes = 1024;
    if (!request) return call->Finish(absl::OkStatus());
    if (request->ByteSizeLong() > kMostBytes) {
      return call->Finish(Invalid("the reflection request is too large"));
    }
    call->Write(AnswerReflection(*request).SerializeAsString(), [call] { ReflectNext(call); });
  });
}

}  // namespace

void Reflect(const CallPtr& call) {
  call->AllowIdling();
  call->OnPhase([call] {
    if (call->backend().phase() >= Phase::kStopping) call->Finish(StoppingError());
  });
  ReflectNext(call);
}

}  // namespace gridwend::server
