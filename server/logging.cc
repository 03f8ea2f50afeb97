#include "server/logging.h"

#include <grpc/support/log.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/base/text.h"
#include "google/protobuf/stubs/logging.h"

namespace gridwend::server {
namespace {

constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err};

class LineFormatter : public spdlog::formatter {
 public:
  explicit LineFormatter(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& record, spdlog::memory_buf_t& out) override {
    const std::string time = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(record.time),
                                              absl::UTCTimeZone());
    const spdlog::string_view_t name = spdlog::level::to_string_view(record.level);
    const std::string level(name.data(), name.size());
    const std::string message = Printable({record.payload.data(), record.payload.size()});
    const std::string line =
        (format_ == LogFormat::kJson
             ? nlohmann::ordered_json{{"time", time}, {"level", level}, {"message", message}}.dump()
             : absl::StrCat(time, " ", level, " ", message)) +
        "\n";
    out.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<formatter> clone() const override {
    return std::make_unique<LineFormatter>(format_);
  }

 private:
  LogFormat format_;
};

// gRPC reports what strangers do, such as a failed handshake, as errors.
void LogForGrpc(gpr_log_func_args* record) {
  spdlog::log(
      record->severity == GPR_LOG_SEVERITY_ERROR ? spdlog::level::warn : spdlog::level::info,
      "gRPC: {}", record->message);
}

// What protobuf says of a malformed request is already in that request's error.
void LogForProtobuf(google::protobuf::LogLevel level, const char* /*file*/, int /*line*/,
                    const std::string& message) {
  spdlog::log(level == google::protobuf::LOGLEVEL_FATAL ? spdlog::level::err : spdlog::level::debug,
              "protobuf: {}", message);
}

}  // namespace

void Log(LogLevel level, const std::string& message) {
  spdlog::log(kLevels[static_cast<size_t>(level)], message);
}

void SetUpLogging(LogFormat format, LogLevel level) {
  const auto logger = std::make_shared<spdlog::logger>(
      "gridwend", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::make_unique<LineFormatter>(format));
  logger->set_level(kLevels[static_cast<size_t>(level)]);
  spdlog::set_default_logger(logger);
  gpr_set_log_function(LogForGrpc);
  google::protobuf::SetLogHandler(LogForProtobuf);
}

}  // namespace gridwend::server
