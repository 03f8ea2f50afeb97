// Makes calls through the C++ library, for through_cpp.py. Each line in is a command, with a
// request of the API as a whole message. Each line out has the reply to one, again as one message.

#include <iostream>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gridwend/client.h"
#include "proto/wire/floors.h"
#include "proto/wire/wire.h"

namespace gridwend {
namespace {

using nlohmann::json;

void Reply(int id, const absl::StatusOr<std::string>& response) {
  static std::mutex mutex;
  const json line = {{"id", id},
                     {"code", response.status().raw_code()},
                     {"message", absl::StrCat(response.status().message())},
                     {"response", absl::Base64Escape(response.value_or(""))}};
  const std::scoped_lock lock(mutex);
  std::cout << line << '\n' << std::flush;
}

template <typename Plain>
Plain Read(const auto& message) {
  return wire::Read<Plain>(message).value();
}

template <typename Response>
struct Writing {
  std::string operator()(const auto& plain) const { return wire::Serialise<Response>(plain); }
  std::string operator()(uint64_t version) const {
    Response response;
    response.set_version(version);
    return response.SerializeAsString();
  }
  std::string operator()(const MapInfo& info) const {
    Response response;
    wire::Write(info, *response.mutable_map());
    return response.SerializeAsString();
  }
};

std::string WriteDownload(const MapContents& map) {
  v1::DownloadMapResponse response;
  wire::Write(MapDescription{map.info, map.rules}, response);
  wire::Write(map.grid, response);
  for (int floor = 0; floor < map.grid.floors(); ++floor)
    response.mutable_cells()->append(map.grid.cells_of(floor));
  return response.SerializeAsString();
}

template <typename Answer>
std::string WriteBatch(const Batch<Answer>& answers) {
  v1::BatchFindPathsResponse response;
  for (const absl::StatusOr<Answer>& answer : answers) {
    v1::PathAnswer& written = *response.add_answers();
    if (answer.ok()) {
      wire::Write(*answer, written);
    } else {
      written.mutable_error()->set_code(answer.status().raw_code());
      written.mutable_error()->set_message(absl::StrCat(answer.status().message()));
    }
  }
  return response.SerializeAsString();
}

class Driver {
 public:
  void Perform(json command) {
    command_ = std::move(command);
    if (Is("Connect")) return Reply(id(), Connect());
    if (Is("Cancel")) return cancellers_.at(id())();
    if (Is("WatchMap")) return Watch();
    if (Is("Next")) return Next();
    if (Is("CheckHealth")) {
      const bool serving = client_->CheckHealth().value_or(Health::kNotServing) == Health::kServing;
      return Reply(id(), serving ? "serving" : "");
    }
    if (Is("UploadMap")) return Upload();
    if (Is("BatchFindPaths")) return AskBatch();
    ManageMaps();
    AskQuestions();
  }

 private:
  bool Is(const std::string& method) const { return command_["method"] == method; }
  int id() const { return command_["id"]; }
  absl::Duration timeout() const { return absl::Seconds(command_["timeout"].get<double>()); }

  template <typename Request>
  Request Parse() const {
    std::string bytes;
    Request request;
    if (!absl::Base64Unescape(command_["request"].get<std::string>(), &bytes) ||
        !request.ParseFromString(bytes))
      std::abort();
    return request;
  }

  // Empty unless the command is for the method whose request this is.
  template <typename Request>
  std::optional<Request> Given() const {
    const bool matches =
        command_["method"].get<std::string>() + "Request" == Request::descriptor()->name();
    return matches ? std::optional(Parse<Request>()) : std::nullopt;
  }

  template <typename Options>
  Options OptionsOf(const auto& request) const {
    Options options;
    options.timeout = timeout();
    if constexpr (requires { options.min_version; }) options.min_version = request.min_version();
    if constexpr (requires { options.pipelined; }) options.pipelined = command_["pipelined"];
    if constexpr (requires { request.brief(); }) options.brief = request.brief();
    if constexpr (requires { options.request_id; }) {
      options.request_id = request.request_id();
      if (request.has_if_version()) options.if_version = request.if_version();
    }
    if constexpr (requires { options.replace; }) {
      options.replace = request.replace();
      options.lifetime = Read<Lifetime>(request.lifetime());
    }
    return options;
  }

  template <typename T>
  void Await(const Pending<T>& pending, auto write) {
    cancellers_[id()] = [pending] { pending.Cancel(); };
    pending.Then([id = id(), write](const absl::StatusOr<T>& result) {
      Reply(id, result.ok() ? absl::StatusOr<std::string>(write(*result)) : result.status());
    });
  }

  absl::StatusOr<std::string> Connect() {
    ClientOptions options = {.addresses = command_["addresses"],
                             .token = command_.value("token", ""),
                             .retry_for = absl::Seconds(command_.value("retry_for", 5.0)),
                             .insecure = command_.value("insecure", false)};
    if (command_.contains("tls")) {
      const json& tls = command_["tls"];
      options.tls = {tls.value("ca", ""), tls.value("cert", ""), tls.value("key", ""),
                     tls.value("server_name", "")};
    }
    client_ = Client::Create(options);
    return client_.ok() ? absl::StatusOr<std::string>("") : client_.status();
  }

  void Watch() {
    const auto request = Parse<v1::WatchMapRequest>();
    WatchOptions options = {.resume_for = timeout()};
    if (request.has_after_version()) options.after_version = request.after_version();
    watcher_ = std::make_unique<Watcher>(client_->WatchMap(request.map(), options));
    Reply(id(), "");
  }

  void Next() {
    const absl::StatusOr<std::optional<MapChange>> change = watcher_->Next();
    if (!change.ok()) return Reply(id(), change.status());
    Reply(id(), wire::Serialise<v1::WatchMapResponse>(change->value_or(MapChange())));
  }

  void Upload() {
    const auto request = Parse<v1::UploadMapRequest>();
    const auto header = Read<wire::MapHeader>(request.header());
    Grid grid = wire::EmptyGrid(header, header.origin.value_or(Point()));
    if (!wire::AppendCells(command_["cells"].get<std::string>(), grid) ||
        !wire::ReadInto(request, grid).ok())
      std::abort();
    auto options = OptionsOf<UploadOptions>(request.header());
    options.quality = header.options.quality;
    if (request.header().options().has_cluster_size())
      options.cluster_size = header.options.cluster_size;
    Await(client_->UploadMapAsync(request.header().name(), grid,
                                  header.rules.value_or(DefaultRules()), options),
          Writing<v1::UploadMapResponse>());
  }

  void ManageMaps() {
    if (const auto get = Given<v1::GetMapRequest>()) {
      Await(client_->GetMapAsync(get->map(), OptionsOf<ReadOptions>(*get)),
            Writing<v1::GetMapResponse>());
    } else if (const auto list = Given<v1::ListMapsRequest>()) {
      Await(client_->ListMapsAsync(
                {list->prefix(), list->page_size(), list->page_token(), timeout()}),
            Writing<v1::ListMapsResponse>());
    } else if (const auto fetch = Given<v1::DownloadMapRequest>()) {
      Await(client_->DownloadMapAsync(fetch->map(), OptionsOf<ReadOptions>(*fetch)), WriteDownload);
    } else if (const auto drop = Given<v1::DeleteMapRequest>()) {
      Await(client_->DeleteMapAsync(drop->map(), OptionsOf<WriteOptions>(*drop)),
            Writing<v1::DeleteMapResponse>());
    } else if (const auto copy = Given<v1::CloneMapRequest>()) {
      Await(client_->CloneMapAsync(copy->map(), copy->new_name(), OptionsOf<CloneOptions>(*copy)),
            Writing<v1::CloneMapResponse>());
    } else if (const auto edit = Given<v1::EditMapRequest>()) {
      Await(client_->EditWorldAsync(edit->map(), Read<WorldEdit>(*edit),
                                    OptionsOf<WriteOptions>(*edit)),
            Writing<v1::EditMapResponse>());
    } else if (const auto set = Given<v1::SetRulesRequest>()) {
      Await(client_->SetRulesAsync(set->map(), Read<Rules>(set->rules()),
                                   OptionsOf<WriteOptions>(*set)),
            Writing<v1::SetRulesResponse>());
    } else if (Is("GetMetrics")) {
      Await(client_->GetMetricsAsync(), Writing<v1::GetMetricsResponse>());
    }
  }

  template <typename Request, typename Response, typename Answer, typename Query>
  void Ask(Pending<Answer> (Client::*call)(const std::string&, const Query&, const ReadOptions&)) {
    const auto request = Given<Request>();
    if (!request) return;
    Query query;
    if constexpr (requires { request->query(); }) {
      query = Read<Query>(request->query());
    } else {
      query = Read<Query>(*request);
    }
    Await(((*client_).*call)(request->map(), query, OptionsOf<ReadOptions>(*request)),
          Writing<Response>());
  }

  void AskQuestions() {
    Ask<v1::FindPathRequest, v1::FindPathResponse>(&Client::FindPathAsync);
    Ask<v1::CheckSightRequest, v1::CheckSightResponse>(&Client::CheckSightAsync);
    Ask<v1::VerifyPathRequest, v1::VerifyPathResponse>(&Client::VerifyPathAsync);
    Ask<v1::FindRangeRequest, v1::FindRangeResponse>(&Client::FindRangeAsync);
    Ask<v1::FindFlowRequest, v1::FindFlowResponse>(&Client::FindFlowAsync);
    Ask<v1::FindDenseFlowRequest, v1::FindDenseFlowResponse>(&Client::FindDenseFlowAsync);
    Ask<v1::FindCostMatrixRequest, v1::FindCostMatrixResponse>(&Client::FindCostMatrixAsync);
    Ask<v1::FindNearestRequest, v1::FindNearestResponse>(&Client::FindNearestAsync);
    Ask<v1::FindFieldOfViewRequest, v1::FindFieldOfViewResponse>(&Client::FindFieldOfViewAsync);
    Ask<v1::PlanCrowdRequest, v1::PlanCrowdResponse>(&Client::PlanCrowdAsync);
    Ask<v1::InspectMapRequest, v1::InspectMapResponse>(&Client::InspectMapAsync);
  }

  template <typename Query>
  static std::vector<Query> ReadAll(const auto& messages) {
    std::vector<Query> queries;
    for (const auto& message : messages) queries.push_back(Read<Query>(message));
    return queries;
  }

  void AskBatch() {
    const auto batch = Parse<v1::BatchFindPathsRequest>();
    const auto obstacles = Read<Obstacles>(batch.obstacles());
    const auto options = OptionsOf<ReadOptions>(batch);
    if (batch.sights_size() > 0) {
      Await(client_->CheckSightsAsync(batch.map(), ReadAll<SightQuery>(batch.sights()), obstacles,
                                      options),
            WriteBatch<Sight>);
    } else if (batch.verifies_size() > 0) {
      Await(client_->VerifyPathsAsync(batch.map(), ReadAll<VerifyQuery>(batch.verifies()),
                                      obstacles, options),
            WriteBatch<PathVerdict>);
    } else {
      Await(client_->FindPathsAsync(batch.map(), ReadAll<PathQuery>(batch.queries()), obstacles,
                                    options),
            WriteBatch<Path>);
    }
  }

  json command_;
  absl::StatusOr<Client> client_;
  std::unique_ptr<Watcher> watcher_;
  std::map<int, std::function<void()>> cancellers_;
};

}  // namespace
}  // namespace gridwend

// NOLINTNEXTLINE(bugprone-exception-escape): a bad command is a fault of the suite.
int main() {
  gridwend::Driver driver;
  for (std::string line; std::getline(std::cin, line);) driver.Perform(nlohmann::json::parse(line));
}
