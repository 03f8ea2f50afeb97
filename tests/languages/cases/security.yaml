tls: &tls {ca: $server_cert, cert: $client_cert, key: $client_key}

cases:
  TLS and a token work:
    - connect: [[$secure]]
      with: {tls: *tls, token: $token}
    - upload: [["..."]]
    - connect: [[$nowhere, $secure]]
      with: {tls: {<<: *tls, server_name: paths.test}, token: $read_token}
    - {path: [[0, 0], [2, 0]], gives: {cost: 2}}
    - {delete: [], fails: [PERMISSION_DENIED, PermissionDeniedError]}

  a wrong token is refused:
    - connect: [[$secure]]
      with: {tls: *tls, token: wrong}
    - {path: [[0, 0], [2, 0]], fails: [UNAUTHENTICATED, UnauthenticatedError]}

  a server is not trusted without its authority and its name:
    - connect: [[$secure]]
      with: {tls: {<<: *tls, ca: $client_cert}, token: $token, retry_for: 0}
    - &refused {maps: [], fails: [UNAVAILABLE]}
    - connect: [[$secure]]
      with: {tls: {<<: *tls, server_name: other.test}, token: $token, retry_for: 0}
    - *refused
    - connect: [[$secure]]
      with: {tls: true, token: $token, retry_for: 0}
    - *refused

  # Making a client opens no connection.
  a token does not leave the machine in plain text:
    - connect: [["paths.invalid:50051"]]
      with: {token: $token}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~without TLS]
    - connect: [["paths.invalid:50051"]]
      with: {token: $token, insecure: true}

  bad settings are refused at once:
    - {connect: [["localhost"]], fails: [INVALID_ARGUMENT, InvalidArgumentError, "~HOST:PORT"]}
    - connect: [[$server]]
      with: {token: "two\nlines"}
      fails: [INVALID_ARGUMENT]
    - connect: [[$server]]
      with: {tls: {ca: ca.pem}}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~PEM]
