import { refuseUnknown, withArguments } from "./checks";
import { Connection } from "./connection";
import { decode } from "./decode";
import { UnavailableError } from "./errors";
import { GridMap } from "./map";
import type { CallOptions, ClientOptions } from "./options";
import { Paths } from "./paths";
import type { ListOptions, MapInfo, Metrics } from "./types";

// A grpc.health.v1.HealthCheckResponse whose status is SERVING.
const SERVING = Buffer.from([8, 1]);

/**
 * A connection to one gridwend server, or to several that share a store. Make one for a process.
 * Calls that fail for want of a server are tried again, and writes are still applied once.
 */
export class Client {
  readonly #connection: Connection;
  readonly #paths: Paths;

  /** Each address is HOST:PORT. It checks the options, and the first call makes the connection. */
  constructor(
    addresses: string | readonly string[] = "127.0.0.1:50051",
    options: ClientOptions = {},
  ) {
    this.#connection = new Connection([addresses].flat(), options);
    this.#paths = new Paths(this.#connection);
  }

  /** The map of this name. It makes no call. */
  map(name: string): GridMap {
    return new GridMap(name, this.#connection, this.#paths);
  }

  /** Describes the maps, in order of name. The timeout is for each page of them. */
  async maps(options: ListOptions = {}): Promise<MapInfo[]> {
    const maps: MapInfo[] = [];
    let pageToken = "";
    do {
      const fields = withArguments(options, { pageToken, catchUp: !this.#connection.seen.isEmpty });
      const reply = await this.#connection.request("ListMaps", fields);
      const page = decode<{ maps: MapInfo[]; nextPageToken: string }>("ListMapsResponse", reply);
      maps.push(...page.maps);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return maps;
  }

  /** One server's counts and latencies. */
  async metrics(options: CallOptions = {}): Promise<Metrics> {
    return decode(
      "GetMetricsResponse",
      await this.#connection.request("GetMetrics", withArguments(options)),
    );
  }

  /** Asks one server, once. False if it is absent, starting or stopping. */
  async isServing(options: CallOptions = {}): Promise<boolean> {
    const path = "/grpc.health.v1.Health/Check";
    const { timeoutMs, signal, ...unknown } = withArguments(options);
    refuseUnknown(unknown);
    const limits = this.#connection.limits({ timeoutMs, signal });
    try {
      for await (const reply of this.#connection.send(path, [Buffer.alloc(0)], true, limits)) {
        return reply.equals(SERVING);
      }
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
    }
    return false;
  }

  /** Ends unfinished calls with CancelledError. An idle client does not keep Node running. */
  close(): void {
    this.#connection.close();
  }
}
