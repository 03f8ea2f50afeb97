#include <map>

#include "absl/strings/str_join.h"
#include "client/cli/command.h"
#include "client/cli/open_map.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"
#include "google/protobuf/util/json_util.h"
#include "proto/wire/wire.h"

namespace gridwend::cli {
namespace {

// Asks a request that is given in protobuf's JSON form, and gives the response in that form.
using Replayer = std::function<absl::StatusOr<std::string>(Client&, const std::string&)>;

absl::Status ParseRequestJson(const std::string& json, google::protobuf::Message& request) {
  const auto parsed = google::protobuf::util::JsonStringToMessage(json, &request);
  if (parsed.ok()) return absl::OkStatus();
  return Invalid("REQUEST is not a JSON ", request.GetDescriptor()->name(), ": ",
                 std::string{parsed.message()});
}

absl::StatusOr<std::string> ResponseJson(const google::protobuf::Message& response) {
  std::string text;
  if (google::protobuf::util::MessageToJsonString(response, &text).ok()) return text;
  return absl::InternalError("the answer cannot be written as JSON");
}

template <typename Request, typename Response, typename Answer, typename Query>
Replayer ReplayerOf(Pending<Answer> (Client::*ask)(const std::string&, const Query&,
                                                   const ReadOptions&)) {
  return [ask](Client& client, const std::string& json) -> absl::StatusOr<std::string> {
    Request request;
    GRIDWEND_RETURN_IF_ERROR(ParseRequestJson(json, request));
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
    return ResponseJson(response);
  };
}

// Asks one list of a batch, and adds its answers. A query that fails ends the command.
template <typename Query>
absl::Status ReplayList(const OpenMap& map, const auto& list, const Obstacles& obstacles,
                        v1::BatchFindPathsResponse& response) {
  GRIDWEND_ASSIGN_OR_RETURN(const auto queries, wire::Read<std::vector<Query>>(list));
  GRIDWEND_ASSIGN_OR_RETURN(const auto answers, map.AskEach(queries, obstacles));
  for (const auto& answer : answers) {
    GRIDWEND_RETURN_IF_ERROR(answer.status());
    v1::PathAnswer& message = *response.add_answers();
    message.set_id(response.answers_size() - 1);
    wire::Write(*answer, message);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReplayBatch(Client& client, const std::string& json) {
  v1::BatchFindPathsRequest request;
  GRIDWEND_RETURN_IF_ERROR(ParseRequestJson(json, request));
  GRIDWEND_ASSIGN_OR_RETURN(const auto obstacles, wire::Read<Obstacles>(request.obstacles()));
  const OpenMap map(request.map(), client, {}, /*for_json=*/false);
  v1::BatchFindPathsResponse response;
  GRIDWEND_RETURN_IF_ERROR(ReplayList<PathQuery>(map, request.queries(), obstacles, response));
  GRIDWEND_RETURN_IF_ERROR(ReplayList<SightQuery>(map, request.sights(), obstacles, response));
  GRIDWEND_RETURN_IF_ERROR(ReplayList<VerifyQuery>(map, request.verifies(), obstacles, response));
  return ResponseJson(response);
}

std::map<std::string, Replayer> Replayers() {
  return {
      {"FindPath", ReplayerOf<v1::FindPathRequest, v1::FindPathResponse>(&Client::FindPathAsync)},
      {"BatchFindPaths", ReplayBatch},
      {"FindRange",
       ReplayerOf<v1::FindRangeRequest, v1::FindRangeResponse>(&Client::FindRangeAsync)},
      {"FindFlow", ReplayerOf<v1::FindFlowRequest, v1::FindFlowResponse>(&Client::FindFlowAsync)},
      {"FindDenseFlow", ReplayerOf<v1::FindDenseFlowRequest, v1::FindDenseFlowResponse>(
                            &Client::FindDenseFlowAsync)},
      {"FindCostMatrix", ReplayerOf<v1::FindCostMatrixRequest, v1::FindCostMatrixResponse>(
                             &Client::FindCostMatrixAsync)},
      {"FindNearest",
       ReplayerOf<v1::FindNearestRequest, v1::FindNearestResponse>(&Client::FindNearestAsync)},
      {"CheckSight",
       ReplayerOf<v1::CheckSightRequest, v1::CheckSightResponse>(&Client::CheckSightAsync)},
      {"FindFieldOfView", ReplayerOf<v1::FindFieldOfViewRequest, v1::FindFieldOfViewResponse>(
                              &Client::FindFieldOfViewAsync)},
      {"VerifyPath",
       ReplayerOf<v1::VerifyPathRequest, v1::VerifyPathResponse>(&Client::VerifyPathAsync)},
      {"PlanCrowd",
       ReplayerOf<v1::PlanCrowdRequest, v1::PlanCrowdResponse>(&Client::PlanCrowdAsync)},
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
