field: &field
  upload:
    - - "...@..."
      - ".m.w..."
      - "......."
  with:
    rules:
      terrains: {grass: ".", mud: "m", water: "w", wall: "@"}
      diagonals: none
      agents:
        default: {costs: {grass: 1, mud: 3}}
        arrow: {costs: {grass: 1, mud: 1, water: 1}}
        big: {size: 2, costs: {grass: 1, mud: 1}}

cases:
  a path has every cell, unless it has another shape:
    - *field
    - path: [[2, 0], [4, 0]]
      with: {min_version: $v}
      gives: &around
        {version: $v, status: found, cost: 6, start: [2, 0], end: [4, 0], reasons: [], links: [],
         points: [[2, 0], [2, 1], [2, 2], [3, 2], [4, 2], [4, 1], [4, 0]]}
    - path: [[2, 0], [4, 0]]
      with: {pipelined: false}
      gives: *around
    - path: [[2, 0], [4, 0]]
      with: {shape: corners}
      gives: {points: [[2, 0], [2, 2], [4, 2], [4, 0]]}
    - path: [[4, 0], [6, 2]]
      with: {shape: any-angle, exact: true}
      gives: {cost: 4, points: [[4, 0], [6, 2]]}
    - path: [[2, 0], [4, 0]]
      with: {shape: none}
      gives: {cost: 6, points: []}

  a path heeds who moves and what is in the way:
    - *field
    - path: [[2, 0], [4, 0]]
      with: {agent: arrow}
      gives: {cost: 4}
    - path: [[2, 0], [4, 0]]
      with: {own_agent: {costs: {grass: 2, wall: 0.5}}}
      gives: {cost: 2.5}
    - path: [[2, 0], [4, 0]]
      with: {avoided: [{area: [3, 0, 1, 3], factor: 5}]}
      gives: {cost: 10}
    - path: [[2, 0], [4, 0]]
      with: {occupied: [[2, 0], [3, 2]]}
      gives: {status: no_path, start: null}
    - path: [[2, 0], [4, 0]]
      with: {blocked: [[6, 2], [3, 2]], agent: default, why: true}
      gives: {status: no_path, reasons: [{kind: blocked, at: [3, 2], blocked_index: 1}]}

  a path chooses its target:
    - *field
    - path: [[0, 0], [[6, 0], [2, 1, 1, 2]]]
      gives: {goal_index: 1, end: [2, 1], cost: 3}
    - path: [[0, 0], [3, 0]]
      with: {agent: big, radius: 1, radius_from: footprint}
      gives: {end: [1, 0]}
    - path: [[4, 0], [4, 0]]
      with: {away: 3, metric: steps}
      gives: {cost: 4}
    - path: [[2, 0], [4, 0]]
      with: {radius: 2, in_sight: default}
      gives: {end: [4, 2]}
    - path: [[3, 0], [0, 0]]
      with: {snap_start: 1}
      gives: {start: [2, 0], cost: 2}
    - path: [[0, 0], [3, 0]]
      with: {partial: true}
      gives: {status: partial, end: [2, 0]}

  a missing path says why:
    - *field
    - path: [[2, 0], [4, 0]]
      with: {max_cost: 5, why: true}
      gives: {status: limit, reasons: [{kind: max_cost, cost: 6.0, at: null}]}
    - path: [[2, 0], [3, 1]]
      with: {why: true}
      gives: {status: goal_blocked, reasons: [{kind: terrain, terrain: water}]}
    - path: [[0, 1], [5, 1]]
      with: {agent: big, why: true}
      gives: {reasons: [{kind: narrow, points: [[3, 1]]}]}

  a path and a range go by turns:
    - *field
    - path: [[0, 2], [6, 2]]
      with: {turn: 4, points_left: 3, stops: [1, 0, 1, 3], passes: [[5, 0, 1, 3]], overdraw: always}
      gives: {turns: 3, turn_ends: [1, 4, 6], points_left: 2}
    - range: [[0, 1], 2]
      with: {overdraw: first-step, stops: [0, 0], passes: [0, 2], agent: default, min_version: $v}
      gives: {version: $v, blocked: false, coordinates: [0, 0, 0, 1, 1, 1, 0, 2, 1, 2],
              costs: [1, 0, 3, 1, 2], steps: [0, 1, 0, 0, -1, 0, 0, -1, -1, 0], passing: [3]}
    - range: [[0, 2], 1]
      then: {index_of: [[1, 2], [5, 2]], point_at: [0], next: [[1, 2], [0, 2], [5, 2]]}
      gives: [2, null, [0, 1], [0, 2], [0, 2], null]
    - range: [[3, 0], 1]
      gives: {blocked: true, costs: []}

  flow fields and matrices have the cost of each position:
    - *field
    - flow: [[4, 0]]
      with: {window: [2, 0, 2, 3], agent: default, min_version: $v}
      gives: {version: $v, coordinates: [2, 0, 2, 1, 2, 2, 3, 2], costs: [6, 5, 4, 3],
              steps: [0, 1, 0, 1, 1, 0, 1, 0]}
    - dense_flow: [[4, 0]]
      with: {window: [2, 0, 2, 3], with_costs: true, agent: default, min_version: $v}
      gives: {version: $v, window: [2, 0, 2, 3], steps: [7, 255, 7, 255, 5, 5],
              costs: [6.0, inf, 5.0, inf, 4.0, 3.0]}
    - dense_flow: [[4, 0]]
      with: {window: [2, 0, 3, 3]}
      then: {index_of: [[3, 1], [1, 0], [2, 0, 1]], next: [[2, 2], [4, 0], [3, 0], [6, 0]]}
      gives: [4, null, null, [3, 2], [4, 0], null, null]
    - matrix: [[[2, 0], [6, 0]], [[4, 0], [3, 0], [6, 2]]]
      with: {exact: true, agent: default, min_version: $v}
      gives: {version: $v, costs: [6, inf, 6, 2, inf, 2], rows: [[6, inf, 6], [2, inf, 2]]}
    - flow: [[3, 0]]
      gives: {blocked: true}
    - dense_flow: [[3, 0]]
      gives: {blocked: true}

  flow fields and matrices take targets:
    - *field
    - flow: [[4, 0]]
      with: {window: [2, 0], <<: &ring
        {radius: 2, away: 1, radius_from: footprint, metric: steps, in_sight: default}}
      gives: {costs: [4]}
    - dense_flow: [[4, 0]]
      with: {window: [2, 0], with_costs: true, <<: *ring}
      gives: {costs: [4.0]}
    - matrix: [[[2, 0]], [[4, 0]]]
      with: *ring
      gives: {costs: [4.0]}

  positions, lines and old paths are checked:
    - *field
    - nearest: [[4, 0]]
      with: {blocked: [3, 2], reachable_from: [0, 0], min_version: $v}
      gives: {version: $v, position: [2, 0]}
    - nearest: [[4, 0]]
      with: {reachable_from: [3, 0]}
      gives: {position: null}
    - together:
        - sight: [[0, 1], [6, 1]]
          gives: &hidden {version: $v, clear: false, blocked_at: [3, 1]}
        - sight: [[0, 1], [6, 1]]
          with: {pipelined: false, agent: default, min_version: $v}
          gives: *hidden
        - sight: [[0, 1], [6, 1]]
          with: {agent: arrow}
          gives: {clear: true, blocked_at: null}
        - verify: [[[0, 0], [2, 0], [5, 0]]]
          gives: {version: $v, valid: false, cost: 2, broken_at: [3, 0], broken_index: 2}
        - verify: [[[4, 0], [6, 1]]]
          with: {any_angle: true, agent: default, pipelined: false, min_version: $v}
          gives: {version: $v, valid: true, cost: 2.236}
    - field_of_view: [[2, 0], 2]
      with: {metric: steps, agent: default, min_version: $v}
      gives: {version: $v, points: [[0, 0], [1, 0], [2, 0], [1, 1], [2, 1], [2, 2]]}

  a batch shares its obstacles, and a bad query fails alone:
    - *field
    - paths:
        - - {start: [0, 0], goals: [2, 0]}
          - {start: [0, 0], goals: [2, 0], agent: dragon}
          - {start: [2, 0], goals: [[4, 0]], shape: corners}
      with: {blocked: [0, 1], avoided: [{area: [1, 0], factor: 2}], occupied: [[0, 0], [3, 2]],
             min_version: $v}
      most_calls: 1
      gives: [{version: $v, cost: 3, points: [[0, 0], [1, 0], [2, 0]]},
              {class: InvalidArgumentError, message: ~dragon}, {status: no_path}]
    - sights: [[{start: [0, 0], end: [2, 0]}, {start: [0, 1], end: [6, 1], agent: arrow}]]
      with: {blocked: [1, 0]}
      gives: [{version: $v, blocked_at: [1, 0]}, {clear: true}]
    - verify_paths: [[{points: [[4, 0], [6, 1]], any_angle: true, agent: arrow}]]
      gives: [{version: $v, valid: true}]
    - paths: [[]]
      gives: []

  a crowd moves without colliding:
    - *field
    - crowd:
        - - {start: [4, 0], goal: [6, 0], speed: 0.5}
          - {start: [0, 2], goal: [3, 2], within: 1, agent: arrow}
          - {start: [0, 0], hold: true}
          - {start: [3, 0]}
        - 2
      with: {agent: default, min_version: $v}
      gives:
        version: $v
        ticks: 2
        units:
          - {status: moving, state: some, points: [[4, 0], [5, 0], [5, 0]]}
          - {status: arrived, points: [[0, 2], [1, 2], [2, 2]]}
          - {points: [[0, 0], [0, 0], [0, 0]]}
          - {status: start_blocked}
    - crowd: [[{start: [0, 0], state: opaque}], 1]
      sends: {state: opaque}

  the engine can be inspected:
    - *field
    - inspect: [clearance]
      with: {window: [1, 0, 3, 1], agent: arrow, min_version: $v}
      gives: {version: $v, window: [1, 0, 3, 1], values: [2, 1, 0]}
    - upload: [!open [16, 16]]
      of: $other
      with: {cluster_size: 4, quality: compact}
    - inspect: [graph]
      of: $other
      gives: {transitions: some, edges: some, edge_costs: some, cluster_corner: some}
