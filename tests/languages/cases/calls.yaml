# How calls travel: streams, retries, versions, deadlines and cancellation.

row: &row
  upload: [["....."]]
wall: &wall
  edit: [[{area: [2, 0], terrain: wall}]]
ask: &ask
  path: [[0, 0], [4, 0]]

cases:
  the queries of one tick share a stream:
    - *row
    - together: !repeat [500, {path: [[0, 0], [4, 0]], gives: {cost: 4}}]
      # The C++ library may replace its stream meanwhile.
      most_calls: 2
      except: [python]

  on a stream, a bad query fails alone:
    - *row
    - together:
        - {<<: *ask, gives: {cost: 4}}
        - {<<: *ask, of: $other, fails: [NOT_FOUND]}
        - {path: [[0, 0], [9, 9]], fails: [INVALID_ARGUMENT]}
        - {path: [[0, 0], [1, 0]], gives: {cost: 1}}

  a write whose reply is lost is applied once:
    - {<<: *row, break: {UploadMap: all}, gives: {replaced: null}}
    - {<<: *wall, break: {EditMap: all}, gives: $v+1}
    - set_rules: [{terrains: {any: ".@"}, agents: {default: {costs: {any: 1}}}}]
      break: {SetRules: all}
      gives: {version: $v+2}
    - {clone: [$other], with: {if_version: 0}, break: {CloneMap: all}, gives: {name: $other}}
    - {delete: [], break: {DeleteMap: all}, gives: $v+3}

  a caller can repeat a write:
    - {<<: *row, with: {request_id: first}}
    - {<<: *wall, with: {request_id: second}}
    - {<<: *wall, with: {request_id: second}, gives: $v+1}
    - {<<: *row, with: {request_id: first}, gives: {version: $v, superseded: true}}

  a broken query is asked again:
    - *row
    - {<<: *ask, break: {StreamPaths: 0}, gives: {cost: 4}, except: [python]}
    - {<<: *ask, with: {pipelined: false}, break: {FindPath: 0}, gives: {cost: 4}}
    - paths: [[{start: [0, 0], goals: [4, 0]}]]
      break: {BatchFindPaths: 0}
      gives: [{cost: 4}]

  a client asks for every version that it has seen:
    - *row
    - *wall
    - {<<: *ask, sends: {seen_version: $v+1}, gives: {status: no_path}}
    - {flow: [[0, 0]], sends: {seen_version: $v+1}}
    - {delete: []}
    - {<<: *ask, sends: {seen_version: $v+2}, fails: [NOT_FOUND]}

  a client learns versions from its reads:
    - *row
    - connect: [[$server]]
    - *ask
    - {info: [], sends: {seen_version: $v}}

  a watch resumes, and misses and repeats nothing:
    - *row
    - watch: []
    - {next: [], gives: {kind: started}}
    - {<<: *wall, break: {WatchMap: 1}}
    - *wall
    - *wall
    - {next: [], gives: {kind: edited, version: $v+1}}
    - {next: [], gives: {kind: edited, version: $v+2}}
    - {next: [], gives: {kind: edited, version: $v+3}}

  a deadline ends its own query alone:
    - *row
    - range: [[0, 0], 1]
      with: {min_version: $v+9, timeout: 0.05}
      fails: &late [DEADLINE_EXCEEDED, DeadlineExceededError]
    - together:
        - {<<: *ask, with: {min_version: $v+9, timeout: 0.05}, fails: *late}
        - {<<: *ask, gives: {cost: 4}}
    - &idle {metrics: [], eventually: true, gives: {values: {waits: 0}}}

  cancelling stops the call and the server's work:
    - *row
    - together:
        - {<<: *ask, with: {min_version: $v+9}, cancel_after: 0.3, fails: &off [CANCELLED]}
        - {<<: *ask, with: {min_version: $v+9}, cancel_after: 1, fails: *off}
        - {<<: *ask, gives: {cost: 4}}
        - {flow: [[0, 0]], with: {min_version: $v+9}, cancel_after: 0.3, fails: *off}
      except: [python]
    - *idle

  with no server, calls give up and name the address:
    - connect: [[$nowhere]]
      with: {retry_for: 0.05}
    - {<<: *ask, fails: &away [UNAVAILABLE, UnavailableError, '~127\.0\.0\.1:']}
    - {<<: *wall, fails: *away}
    - {is_serving: [], gives: false}
    - connect: [[$nowhere]]
    - {<<: *ask, with: {timeout: 0.1}, fails: [DEADLINE_EXCEEDED]}
    # The C++ library says UNAVAILABLE, as soon as no further attempt fits.
    - {<<: *wall, with: {timeout: 0.1}, fails: [DEADLINE_EXCEEDED], except: [cpp]}

  calls find the one server that is there:
    - connect: [[$nowhere, $server]]
    - *row
    - {<<: *ask, gives: {cost: 4}}
