#include "server/net/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>
#include <vector>

#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

template <auto kFree>
struct OpenSslDeleter {
  void operator()(auto* object) const { kFree(object); }
};
template <typename T, auto kFree>
using OpenSslPtr = std::unique_ptr<T, OpenSslDeleter<kFree>>;
using Certificate = OpenSslPtr<X509, X509_free>;
using PemReader = OpenSslPtr<BIO, BIO_free>;

PemReader ReaderOf(const std::string& pem) {
  return PemReader(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
}

// Keeps OpenSSL from asking on the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

std::vector<Certificate> ReadCertificates(const std::string& pem) {
  std::vector<Certificate> certificates;
  const PemReader reader = ReaderOf(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, NoPassword, nullptr)) {
    certificates.emplace_back(next);
  }
  ERR_clear_error();
  return certificates;
}

absl::Status UseCertificates(const std::string& pem, SSL_CTX& context) {
  const std::vector<Certificate> chain = ReadCertificates(pem);
  if (chain.empty()) return Invalid("--tls-cert holds no PEM certificate");
  bool usable = SSL_CTX_use_certificate(&context, chain[0].get()) == 1;
  for (size_t i = 1; i < chain.size(); ++i) {
    usable = usable && SSL_CTX_add1_chain_cert(&context, chain[i].get()) == 1;
  }
  if (usable) return absl::OkStatus();
  return Invalid("--tls-cert cannot be used: ",
                 absl::NullSafeStringView(ERR_reason_error_string(ERR_get_error())));
}

absl::Status UseKey(const std::string& pem, SSL_CTX& context) {
  const OpenSslPtr<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(ReaderOf(pem).get(), nullptr, NoPassword, nullptr));
  if (!key) {
    return Invalid("--tls-key holds no PEM private key without a password");
  }
  if (SSL_CTX_use_PrivateKey(&context, key.get()) != 1 ||
      SSL_CTX_check_private_key(&context) != 1) {
    return Invalid("--tls-key is not the key of the first certificate in --tls-cert");
  }
  return absl::OkStatus();
}

absl::Status RequireClients(const std::string& pem, SSL_CTX& context) {
  const std::vector<Certificate> authorities = ReadCertificates(pem);
  if (authorities.empty()) {
    return Invalid("--tls-client-ca holds no PEM certificate");
  }
  for (const Certificate& authority : authorities) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(&context), authority.get());
    SSL_CTX_add_client_CA(&context, authority.get());
  }
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // Without one, OpenSSL fails a verified client that resumes its session.
  constexpr unsigned char kSessionContext = 1;
  SSL_CTX_set_session_id_context(&context, &kSessionContext, 1);
  return absl::OkStatus();
}

}  // namespace

absl::Status TlsIdentity::Validate() const {
  const OpenSslPtr<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_server_method()));
  return ApplyTo(*context);
}

std::function<bool(const std::string&)> TlsIdentity::NameMatcher() const {
  const auto chain = std::make_shared<std::vector<Certificate>>(ReadCertificates(certificates));
  return [chain](const std::string& name) {
    // To OpenSSL, a leading dot stands for any subdomain.
    return !chain->empty() && !name.starts_with('.') &&
           X509_check_host(chain->front().get(), name.c_str(), name.size(), 0, nullptr) == 1;
  };
}

absl::Status TlsIdentity::ApplyTo(SSL_CTX& context) const {
  SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION);
  GRIDWEND_RETURN_IF_ERROR(UseCertificates(certificates, context));
  GRIDWEND_RETURN_IF_ERROR(UseKey(private_key, context));
  return client_authorities.empty() ? absl::OkStatus()
                                    : RequireClients(client_authorities, context);
}

}  // namespace gridwend::server
