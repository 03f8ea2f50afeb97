// Sends short series of requests, well formed or not, through the server's checks and handlers to
// the engine. No call may crash, hang, blame the server, or send a response that a client refuses.
//
//   build-asan/test-bin/request_fuzzer -max_len=512 -max_total_time=600 CORPUS_FOLDER

#include <google/protobuf/text_format.h>
#include <spdlog/spdlog.h>

#include <iostream>
#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "server/calls/local_call.h"
#include "server/catalog/memory_store.h"
#include "tests/fuzz/requests/random_message.h"

namespace gridwend::server {
namespace {

namespace protobuf = google::protobuf;

// Starts the names of the maps that no input touches.
constexpr const char* kOriginal = "original.";

void Expect(bool holds, const std::string& fault) {
  if (holds) return;
  std::cerr << fault << "\n";
  std::abort();
}

std::unique_ptr<protobuf::Message> NewMessage(const protobuf::Descriptor* type) {
  return std::unique_ptr<protobuf::Message>(
      protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

const protobuf::MethodDescriptor& DescriptorOfPath(const std::string& path) {
  return *protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrReplaceAll(path.substr(1), {{"/", "."}}));
}

std::string RandomCells(int count, uint32_t seed) {
  std::mt19937 random(seed);
  std::string cells(count, '.');
  for (char& cell : cells) cell = "........SS@"[random() % 11];
  return cells;
}

// Few random numbers would make a fence.
void MendFences(v1::Fences& fences, FuzzedDataProvider& data) {
  fences.Clear();
  for (int count = data.ConsumeIntegralInRange(0, 3); count > 0; --count) {
    const int x = data.ConsumeIntegralInRange(0, 39);
    const int y = data.ConsumeIntegralInRange(0, 39);
    const int across = data.ConsumeIntegralInRange(0, 1);
    for (const int number : {x, y, x + across, y + 1 - across}) fences.add_coordinates(number);
    fences.mutable_floors()->Resize(fences.floors_size() + 2,
                                    data.ConsumeIntegralInRange(0, 3) / 3);
  }
}

// Nor would they make an upload whose parts fit each other.
void MendUpload(v1::UploadMapRequest& upload, int kind) {
  v1::MapHeader& header = *upload.mutable_header();
  const auto area = [](auto& floor) {
    floor.mutable_origin()->clear_floor();
    return std::clamp<int64_t>(int64_t{floor.width()} * floor.height(), 0, 40'000);
  };
  int64_t cells = area(header);
  for (v1::Floor& floor : *header.mutable_upper_floors()) cells += area(floor);
  upload.set_cells(RandomCells(static_cast<int>(cells), kind));
  upload.clear_fences();
  for (v1::Link& link : *upload.mutable_links()) {
    link.mutable_start()->Clear();
    link.mutable_end()->set_x(link.end().x() % 2);
    link.mutable_end()->set_y(link.end().y() % 2);
  }
  if (kind % 4 == 0) header.clear_rules();
}

std::string RandomRequest(const Method& method, FuzzedDataProvider& data) {
  const auto kind = data.ConsumeIntegral<uint8_t>();
  if (kind >= 248) return data.ConsumeRandomLengthString();
  const std::unique_ptr<protobuf::Message> request =
      NewMessage(DescriptorOfPath(method.path).input_type());
  FillRandomly(*request, data);
  auto* upload = dynamic_cast<v1::UploadMapRequest*>(request.get());
  if (upload != nullptr && kind % 2 == 0) MendUpload(*upload, kind);
  if (auto* edit = dynamic_cast<v1::EditMapRequest*>(request.get());
      edit != nullptr && kind % 8 > 0) {
    MendFences(*edit->mutable_fences(), data);
    MendFences(*edit->mutable_unfence(), data);
  }
  std::string bytes = request->SerializeAsString();
  if (kind >= 232 && !bytes.empty()) {
    bytes[data.ConsumeIntegralInRange<size_t>(0, bytes.size() - 1)] = data.ConsumeIntegral<char>();
  }
  return bytes;
}

class FuzzedServer {
 public:
  FuzzedServer() {
    spdlog::set_level(spdlog::level::err);
    protobuf::SetLogHandler(nullptr);
    auto maps = std::make_unique<MapCatalog>(std::make_unique<MemoryStore>(),
                                             CatalogOptions{.max_bytes = 256 << 20});
    Expect(maps->Load().ok(), "the catalog does not load");
    backend_.Serve(std::move(maps));
    UploadOriginals();
    RestoreMaps();
  }

  void Run(FuzzedDataProvider& data) {
    const std::span<const Method> methods = AllMethods().first(AllMethods().size() - 1);
    bool wrote = false;
    for (int calls = 0; calls < 4 && data.remaining_bytes() > 0; ++calls) {
      const Method& method = methods[data.ConsumeIntegralInRange<size_t>(0, methods.size() - 1)];
      std::deque<std::string> requests = {RandomRequest(method, data)};
      if (DescriptorOfPath(method.path).client_streaming() && data.ConsumeBool()) {
        requests.push_back(RandomRequest(method, data));
      }
      const bool succeeded = Make(method, std::move(requests), /*may_wait=*/false).ok();
      wrote = wrote || (succeeded && method.access == Access::kWrite);
    }
    if (wrote) RestoreMaps();
  }

 private:
  // Unless it may wait, a call is cancelled once it only waits for a version or a change.
  absl::Status Make(const Method& method, std::deque<std::string> requests, bool may_wait) {
    const std::unique_ptr<protobuf::Message> response =
        NewMessage(DescriptorOfPath(method.path).output_type());
    LocalCall call(backend_, method, "", std::move(requests));
    while (!call.outcome()) {
      if (const std::optional<std::string> bytes = call.Next(FromNow(Seconds(0.001)))) {
        Expect(bytes->size() <= 4 << 20 && response->ParseFromString(*bytes), "a bad response");
      } else if (!may_wait &&
                 (method.access == Access::kOpen || backend_.maps().Figures().waits > 0)) {
        return absl::CancelledError();
      }
    }
    const absl::Status& status = *call.outcome();
    Expect(!absl::IsInternal(status) && !absl::IsUnknown(status) && !absl::IsDataLoss(status) &&
               !absl::IsUnavailable(status) && (status.ok() || !status.message().empty()),
           method.name + ": " + status.ToString());
    return status;
  }

  absl::Status Ask(const std::string& method, const protobuf::Message& request) {
    return Make(FindMethod("/gridwend.v1.Pathfinder/" + method), {request.SerializeAsString()},
                /*may_wait=*/true);
  }

  // So that each input starts from the same maps.
  void RestoreMaps() {
    const CatalogPage page = backend_.maps().List("", "", 100).value();
    for (const PinnedMap& map : page.maps) {
      if (absl::StartsWith(map->name, kOriginal)) continue;
      v1::DeleteMapRequest request;
      request.set_map(map->name);
      Ask("DeleteMap", request).IgnoreError();
    }
    for (const char* name : {"high", "compact", "floors", "hexagons"}) {
      v1::CloneMapRequest request;
      request.set_map(absl::StrCat(kOriginal, name));
      request.set_new_name(name);
      Expect(Ask("CloneMap", request).ok(), "the maps do not clone");
    }
  }

  void UploadOriginals() {
    v1::UploadMapRequest upload;
    protobuf::TextFormat::ParseFromString(R"(
        header {
          width: 44 height: 43 options {cluster_size: 8}
          rules {
            terrains {name: "ground" symbols: "."}
            terrains {name: "swamp" symbols: "S"}
            terrains {name: "wall" symbols: "@"}
            agents {name: "default" costs {key: "ground" value: 1} costs {key: "swamp" value: 3}}
            agents {name: "wide" size: 2 costs {key: "ground" value: 0.5} costs {key: "swamp" value: 1}}
          }
        })",
                                          &upload);
    upload.set_cells(RandomCells(44 * 43, 1));
    for (const auto& [name, quality] :
         {std::pair("high", v1::QUALITY_HIGH), std::pair("compact", v1::QUALITY_COMPACT)}) {
      upload.mutable_header()->set_name(absl::StrCat(kOriginal, name));
      upload.mutable_header()->mutable_options()->set_quality(quality);
      Expect(Ask("UploadMap", upload).ok(), "the maps do not upload");
    }
    protobuf::TextFormat::MergeFromString(R"(
        header {options {quality: QUALITY_HIGH} upper_floors {width: 41 height: 40}}
        links {name: "ground" start {x: 1 y: 1} end {x: 30 y: 9 floor: 1} two_way: true}
        links {name: "swamp" start {x: 20 y: 20 floor: 1} end {x: 38 y: 3} cost: 0.01}
        links {name: "door" start {x: 4 y: 4} end {x: 5 y: 4} agents: "wide"}
        fences {coordinates: [4, 4, 5, 4, 4, 5, 5, 5, 8, 7, 8, 8] floors: [0, 0, 0, 0, 1, 1]})",
                                          &upload);
    *upload.mutable_cells() += RandomCells(41 * 40, 2);
    for (const auto& [name, grid] : {std::pair("floors", v1::GRID_KIND_SQUARE),
                                     std::pair("hexagons", v1::GRID_KIND_HEX_EVEN_Q)}) {
      upload.mutable_header()->set_name(absl::StrCat(kOriginal, name));
      upload.mutable_header()->set_grid(grid);
      Expect(Ask("UploadMap", upload).ok(), "the worlds do not upload");
    }
  }

  Backend backend_{{.max_buffer_bytes = 64 << 20}};
};

}  // namespace
}  // namespace gridwend::server

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  // Never destroyed, since the statics that its threads use might go first.
  static auto* const server = new gridwend::server::FuzzedServer;
  FuzzedDataProvider data(bytes, size);
  server->Run(data);
  return 0;
}
