#include <map>

#include "absl/strings/str_join.h"
#include "client/cli/command.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"
#include "google/protobuf/util/json_util.h"
#include "proto/wire/wire.h"

namespace gridwend::cli {
namespace {

// Asks a request that is given in protobuf's JSON form, and gives the response in that form.
using Replayer = std::function<absl::StatusOr<std::string>(Client&, const std::string&)>;

template <typename Request, typename Response, typename Answer, typename Query>
Replayer ReplayerOf(Pending<Answer> (Client::*ask)(const std::string&, const Query&,
                                                   const ReadOptions&)) {
  return [ask](Client& client, const std::string& json) -> absl::StatusOr<std::string> {
    Request request;
    if (const auto parsed = google::protobuf::util::JsonStringToMessage(json, &request);
        !parsed.ok()) {
      return Invalid("REQUEST is not a JSON ", Request::descriptor()->name(), ": ",
                     std::string{parsed.message()});
    }
    Query query;
    if constexpr (requires { request.query(); }) {
      GRIDWEND_RETURN_IF_ERROR(wire::ReadInto(request.query(), query));
    } else {
      GRIDWEND_RETURN_IF_ERROR(wire::ReadInto(request, query));
    }
    GRIDWEND_ASSIGN_OR_RETURN(
        const Answer answer,
        Await("searching", (client.*ask)(request.map(), query, {.pipelined = false})));
    Response response;
    wire::Write(answer, response);
    std::string text;
    if (google::protobuf::util::MessageToJsonString(response, &text).ok()) return text;
    return absl::InternalError("the answer cannot be written as JSON");
  };
}

std::map<std::string, Replayer> Replayers() {
  return {
      {"FindPath", ReplayerOf<v1::FindPathRequest, v1::FindPathResponse>(&Client::FindPathAsync)},
      {"FindRange",
       ReplayerOf<v1::FindRangeRequest, v1::FindRangeResponse>(&Client::FindRangeAsync)},
      {"FindFlow", ReplayerOf<v1::FindFlowRequest, v1::FindFlowResponse>(&Client::FindFlowAsync)},
      {"FindCostMatrix", ReplayerOf<v1::FindCostMatrixRequest, v1::FindCostMatrixResponse>(
                             &Client::FindCostMatrixAsync)},
      {"FindNearest",
       ReplayerOf<v1::FindNearestRequest, v1::FindNearestResponse>(&Client::FindNearestAsync)},
      {"CheckSight",
       ReplayerOf<v1::CheckSightRequest, v1::CheckSightResponse>(&Client::CheckSightAsync)},
      {"VerifyPath",
       ReplayerOf<v1::VerifyPathRequest, v1::VerifyPathResponse>(&Client::VerifyPathAsync)},
      {"InspectMap",
       ReplayerOf<v1::InspectMapRequest, v1::InspectMapResponse>(&Client::InspectMapAsync)}};
}

class ReplayCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("METHOD", "A question of the API, such as FindPath", Into(method_));
    flags.Positional("REQUEST", "Its request as JSON, as the server logs a slow query",
                     Into(request_));
    flags.Example(R"(replay FindPath '{"map":"arena","query":{"start":{},"goals":[{"x":9}]}}')");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    const std::map<std::string, Replayer> replayers = Replayers();
    if (!replayers.contains(method_)) {
      const auto name = [](std::string* out, const auto& entry) { *out += entry.first; };
      return Invalid("METHOD is ", Quoted(method_), "; it must be one of ",
                     absl::StrJoin(replayers, ", ", name));
    }
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const std::string response, replayers.at(method_)(*client, request_));
    PrintLine(response);
    return ExitStatus::kSuccess;
  }

 private:
  std::string method_;
  std::string request_;
};

}  // namespace

CommandEntry ReplayEntry() {
  return Entry<ReplayCommand>("replay", "Ask a query again, as the server's log gives it");
}

}  // namespace gridwend::cli
