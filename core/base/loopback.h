#pragma once

#include <arpa/inet.h>

#include <string>

namespace gridwend {

// Whether `host` is "localhost" or a loopback address in numbers. No name is looked up, so what it
// says cannot change between the check and the connection.
inline bool NamesLoopback(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  return host == "localhost" ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

}  // namespace gridwend
