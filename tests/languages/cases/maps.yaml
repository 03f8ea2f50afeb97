rules: &rules
  terrains: {grass: ".,", wall: "@"}
  agents: {default: {costs: {grass: 1.5}}, big: {size: 2, costs: {grass: 1}}}
  diagonals: one-side
  diagonal_cost: 1.5
  charge: mean

cases:
  an upload is described, listed and downloaded:
    - upload: [{width: 8, height: 2, cells: "..@.....,.......", origin: [-3, 4]}]
      with: {rules: *rules, cluster_size: 4, quality: compact, ttl_seconds: 600.5, ephemeral: true}
      gives: {name: $map, width: 8, height: 2, origin: [-3, 4], grid: square, cluster_size: 4,
              quality: compact, ttl_seconds: 600.5, ephemeral: true, nodes: some, edges: some,
              unpruned_nodes: some, unpruned_edges: some, replaced: null}
    - path: [[0, 0], [1, 1]]
      gives: {cost: 2.25}
    - info: []
      with: {min_version: $v}
      gives: {version: $v, bytes: some, rules: *rules,
              load: {map: $map, queries: 1, cpu_seconds: some}}
    - info: []
      with: {brief: true}
      gives: {bytes: 0}
    - download: []
      with: {min_version: $v}
      gives: {info: {version: $v}, rules: *rules, links: [], fences: [],
              floors: [{width: 8, height: 2, cells: "..@.....,.......", origin: [-3, 4]}]}

  a list has every page:
    - upload: [["."]]
      with: {origin: [5, 6]}
      gives: {origin: [5, 6]}
    - clone: [$other]
      with: {min_version: $v, ttl_seconds: 60}
      gives: {name: $other, ttl_seconds: 60}
    - maps: []
      with: {prefix: $map, page_size: 1}
      gives: [{name: $map, ttl_seconds: null}, {name: $other}]
      sends: {catch_up: true}

  edits and rules make versions:
    - upload: [["...", "..."]]
      with: {rules: *rules}
    - edit: [[{area: [1, 0, 2, 1], terrain: wall}, {area: [0, 1], terrain: grass, symbol: ","}]]
      with: {if_version: $v}
      gives: $v+1
    - download: []
      gives: {info: {edited: true}, floors: [{cells: ".@@,.."}]}
    - set_rules: [{terrains: {any: ".,@"}, agents: {ghost: {costs: {any: 2}}}}]
      with: {if_version: $v+1}
      gives: {version: $v+2, edited: true}
    - path: [[0, 0], [2, 0]]
      gives: {version: $v+2, cost: 4}
    - delete: []
      with: {if_version: $v+2}
      gives: $v+3
    - info: []
      fails: [NOT_FOUND, NotFoundError]

  a write with a condition fails by its kind:
    - upload: [[".."]]
    - edit: [[{area: [0, 0], terrain: wall}]]
    - edit: [[{area: [0, 0], terrain: ground}]]
      with: {if_version: $v}
      fails: [ABORTED, AbortedError]
    - upload: [["."]]
      with: {if_version: 0}
      fails: [ALREADY_EXISTS, AlreadyExistsError]
    - upload: [["."]]
      fails: [FAILED_PRECONDITION, FailedPreconditionError]
    - upload: [["."]]
      with: {replace: true, ephemeral: true}
      gives: {replaced: {version: $v+1, width: 2, height: 1, edited: true}}
    - upload: [["..."]]
      of: $other
    - clone: [$map]
      of: $other
      with: {if_version: $v}
      fails: [ABORTED]
    - clone: [$map]
      of: $other
      with: {replace: true}
      gives: {width: 3, replaced: {ephemeral: true}}

  a watch follows a map to its end:
    - upload: [["...", "..."]]
      with: {links: [{name: old, start: [0, 0], end: [2, 1]}], fences: [[[0, 0], [0, 1]]]}
    - watch: []
    - next: []
      gives: {kind: started, version: $v}
    - edit: [[{area: [1, 0, 1, 2], terrain: wall, symbol: "#"}]]
      with:
        links: [&rope {name: rope, start: [0, 1], end: [2, 0], cost: 2.5, two_way: true,
                       agents: [default]}]
        fences: [[[2, 0], [2, 1]]]
        unlink: [old]
        unfence: [[[0, 0], [0, 1]]]
    - next: []
      gives: {kind: edited, version: $v+1, edits: [{area: [1, 0, 1, 2], terrain: wall}],
              symbols: "#", links: [*rope], fences: [[[2, 0], [2, 1]]], unlink: [old],
              unfence: [[[0, 0], [0, 1]]]}
    - set_rules: [&ghosts {terrains: {any: ".#"}, agents: {default: {costs: {any: 1}}}}]
    - delete: []
    - next: []
      gives: {kind: rules_set, rules: *ghosts}
    - next: []
      gives: {kind: deleted}
    - next: []
      gives: null

  a watch of no map fails:
    - watch: []
    - next: []
      fails: [NOT_FOUND]

  the server describes itself:
    - upload: [["..."]]
    - paths: [[{start: [0, 0], goals: [2, 0]}]]
    - info: []
      of: $other
      fails: [NOT_FOUND]
    - is_serving: []
      gives: true
    - metrics: []
      eventually: true
      gives:
        methods: {1: {method: GetMap, requests: some, errors: some, mean_seconds: some,
                      p50_seconds: some, p90_seconds: some, p99_seconds: some}}
        queries: {0: {method: some}}
        values: {maps: some}
        prometheus_text: ~gridwend_maps
        busiest_maps: {0: {map: some}}
