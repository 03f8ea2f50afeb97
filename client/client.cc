#include "gridwend/client.h"

#include "client/calls/client_core.h"
#include "core/base/status_macros.h"

namespace gridwend {

absl::StatusOr<Client> Client::Create(ClientOptions options) {
  GRIDWEND_RETURN_IF_ERROR(internal::CheckCredentials(options));
  GRIDWEND_ASSIGN_OR_RETURN(internal::Target target, internal::MakeTarget(options.addresses));
  return Client(std::make_unique<internal::ClientCore>(std::move(target), std::move(options)));
}

Client::Client(std::unique_ptr<internal::ClientCore> core) : core_(std::move(core)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

}  // namespace gridwend
