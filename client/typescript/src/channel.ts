// Checks a client's addresses and credentials, and opens its gRPC channel.

import { lookup } from "node:dns/promises";
import { BlockList, isIP, isIPv6 } from "node:net";
import { checkServerIdentity } from "node:tls";

import * as grpc from "@grpc/grpc-js";

import { plain, refuseUnknown } from "./checks";
import { InvalidArgumentError, UnavailableError, mustBe } from "./errors";
import type { ClientOptions, TlsOptions } from "./options";

interface Endpoint {
  host: string;
  port: number;
}

const SETTINGS: grpc.ChannelOptions = {
  "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
  "grpc.service_config_disable_resolution": 1,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.primary_user_agent": "gridwend-node",
  // gRPC's defaults would take up to two minutes to find a server that has come back.
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1000,
  "grpc.dns_min_time_between_resolutions_ms": 2000,
  // Pings find a server that has vanished without closing its connection.
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 10_000,
};

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

function isLoopback({ host }: Endpoint): boolean {
  return host === "localhost" || LOOPBACK.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

function endpointOf(address: string): Endpoint {
  const [, name, ipv6, port] = /^(?:([\w.-]+)|\[([\w:.]+)\]):(\d+)$/.exec(address) ?? [];
  if (!(+port >= 1 && +port <= 65535)) {
    throw mustBe("a server's address", "HOST:PORT, such as 127.0.0.1:50051", String(address));
  }
  return { host: name ?? ipv6, port: +port };
}

function pem(name: string, text: TlsOptions["ca"], label: string): Buffer | null {
  if (text === undefined) return null;
  const bytes = Buffer.from(text);
  if (bytes.includes(`${label}-----`)) return bytes;
  throw new InvalidArgumentError(`tls.${name} must be PEM text, with a ${label} block`);
}

function tlsCredentials(
  { ca, cert, key, ...unknown }: TlsOptions,
  name: string,
): grpc.ChannelCredentials {
  refuseUnknown(unknown, "tls.");
  if (!cert !== !key) throw new InvalidArgumentError("tls.cert and tls.key must come together");
  return grpc.credentials.createSsl(
    pem("ca", ca, "CERTIFICATE"),
    pem("key", key, "PRIVATE KEY"),
    pem("cert", cert, "CERTIFICATE"),
    { checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate) },
  );
}

/** gRPC follows one name as its servers come and go, but takes a list only in numbers. */
async function targetOf(addresses: readonly string[]): Promise<string> {
  const endpoints = addresses.map(endpointOf);
  if (endpoints.length === 1 && !isIP(endpoints[0].host)) return `dns:///${addresses[0]}`;
  const numeric = await Promise.all(
    endpoints.map(async ({ host, port }) => {
      const found = await lookup(host, { all: true }).catch(() => []);
      return found.map(({ address }) => ({ host: address, port }));
    }),
  ).then((lists) => lists.flat());
  if (numeric.length === 0) throw new UnavailableError("no name is known");
  // A list holds one family, so a mixed one has its IPv4 addresses mapped into IPv6.
  const ipv6 = numeric.some(({ host }) => isIPv6(host));
  const written = numeric.map(({ host, port }) =>
    ipv6 ? `[${isIPv6(host) ? "" : "::ffff:"}${host}]:${port}` : `${host}:${port}`,
  );
  return `${ipv6 ? "ipv6" : "ipv4"}:${written.join(",")}`;
}

/** Throws InvalidArgumentError at once. The function that it returns looks the names up. */
export function channelOpener(
  addresses: readonly string[],
  { tls, token, insecure }: ClientOptions,
): () => Promise<grpc.Client> {
  const endpoints = addresses.map(endpointOf);
  if (endpoints.length === 0) throw new InvalidArgumentError("no server address was given");
  if (token && !/^[!-~]+$/.test(token)) {
    throw new InvalidArgumentError("the token must be printable ASCII, with no spaces");
  }
  if (token && !tls && insecure !== true && !endpoints.every(isLoopback)) {
    throw new InvalidArgumentError(
      `the token would travel to ${addresses.join(",")} without TLS, for anyone on the way to ` +
        "read; set tls, or if the network is trusted, insecure",
    );
  }
  const { serverName, ...texts }: TlsOptions = tls && tls !== true ? plain(tls, "tls") : {};
  const name = serverName ?? endpoints[0].host;
  const credentials = tls ? tlsCredentials(texts, name) : grpc.credentials.createInsecure();
  const settings: grpc.ChannelOptions = {
    ...SETTINGS,
    "grpc.default_authority": serverName ?? addresses[0],
    "grpc.enable_http_proxy": Number(endpoints.length === 1 && !isLoopback(endpoints[0])),
    // Node will not send an address in numbers as the server's name.
    "grpc.ssl_target_name_override": isIP(name) ? "gridwend" : name,
  };
  return async () => new grpc.Client(await targetOf(addresses), credentials, settings);
}
