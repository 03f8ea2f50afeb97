import type { Cells } from "./values";

/** Each holds PEM text, and not a file's name. */
export interface TlsOptions {
  /** The certificates to trust. The default is Node's. */
  ca?: string | Uint8Array;
  /** The client's own certificate and key, for a server that asks for one. */
  cert?: string | Uint8Array;
  key?: string | Uint8Array;
  /** The name that every server's certificate must carry. The default is the first address's. */
  serverName?: string;
}

export interface ClientOptions {
  /** Without it, the connection is plain text. */
  tls?: TlsOptions | boolean;
  /** A bearer token. Without TLS it goes only to loopback, unless `insecure` is set. */
  token?: string;
  /** Sends the token without TLS to any address, for a network that you trust. */
  insecure?: boolean;
  /** The deadline of a call that sets none, with all its retries. The default is 30 s. */
  timeoutMs?: number;
  /** How long a call goes on trying while no server is available. The default is 5 s. */
  retryForMs?: number;
}

export interface CallOptions {
  /** The call's deadline, with all its retries. The default is the client's. */
  timeoutMs?: number;
  /** Stops the call and the server's work. The call then fails with CancelledError. */
  signal?: AbortSignal;
}

export interface StreamOptions extends CallOptions {
  /** False gives the query a call of its own, in place of this tick's shared stream. */
  pipelined?: boolean;
}

export interface UploadExtras extends CallOptions {
  /** Floors 1, 2 and so on. */
  upperFloors?: readonly Cells[];
  /** Called with the fraction of the build that is done. */
  progress?: (fraction: number) => void;
}

export interface WatchExtras extends CallOptions {
  /** Once it has started, how long the watch waits for a server. The default is a minute. */
  resumeForMs?: number;
}
