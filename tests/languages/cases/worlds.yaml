keep: &keep
  upload: [["..."]]
  with:
    upper_floors: [{width: 4, height: 1, cells: "...@", origin: [5, 6]}]
    links: [{name: stairs, start: [2, 0], end: [0, 0, 1], cost: 2}]
    fences: [[[1, 0, 1], [2, 0, 1]]]
  gives: {upper_floors: [{width: 4, height: 1, origin: [5, 6]}], links: 1, fences: 1}

cases:
  floors, links and fences come back whole:
    - *keep
    - download: []
      gives:
        floors: [{width: 3, cells: "..."}, {width: 4, cells: "...@", origin: [5, 6]}]
        links: [{name: stairs, start: [2, 0], end: [0, 0, 1], cost: 2, two_way: false}]
        fences: [[[1, 0, 1], [2, 0, 1]]]

  paths and crowds take links:
    - *keep
    - path: [[0, 0], [1, 0, 1]]
      gives: {cost: 5, points: &climb [[0, 0], [1, 0], [2, 0], [0, 0, 1], [1, 0, 1]],
              links: &stairs [{index: 2, name: stairs, end: [0, 0, 1]}]}
    - verify: [*climb]
      gives: {valid: true, cost: 5}
    - verify: [*climb]
      with: {pipelined: false}
      gives: {valid: true, cost: 5}
    - verify_paths: [[{points: *climb}]]
      with: {blocked: [0, 0, 2, 1, 1]}
      gives: [{broken_at: [0, 0, 1]}]
    - crowd: [[{start: [0, 0], goal: [1, 0, 1]}], 4]
      gives: {units: [{points: *climb, links: *stairs}]}
    - path: [[0, 0, 1], [2, 0]]
      with: {why: true}
      gives: {reasons: [{kind: link, link: stairs}]}
    - path: [[0, 0, 1], [2, 0, 1]]
      with: {why: true}
      gives: {reasons: [{kind: fence, at: [1, 0, 1], points: [[2, 0, 1]]}]}

  fields take links:
    - *keep
    - flow: [[1, 0, 1]]
      gives: {floors: [0, 0, 0, 1, 1], links: *stairs}
    - flow: [[1, 0, 1]]
      then: {next: [[1, 0], [2, 0], [0, 0, 1], [2, 0, 1]], point_at: [4]}
      gives: [[2, 0], [0, 0, 1], [1, 0, 1], null, [1, 0, 1]]
    - range: [[2, 0], 2]
      gives: {links: [{index: 3, name: stairs, end: [2, 0]}]}
    - dense_flow: [[1, 0, 1]]
      gives: {steps: [5, 5, 9], links: *stairs}
    - dense_flow: [[1, 0, 1]]
      then: {next: [[2, 0], [0, 0, 1]]}
      gives: [[0, 0, 1], null]
    - dense_flow: [[1, 0, 1]]
      with: {window: [0, 0, 9, 9, 1]}
      gives: {window: [0, 0, 4, 1, 1], steps: [5, 4, 255, 255]}
    - field_of_view: [[0, 0, 1], 5]
      gives: {points: [[0, 0, 1], [1, 0, 1]]}

  hexagons have six steps:
    - upload: [!open [3, 3]]
      with: {grid: hex-odd-r}
      gives: {grid: hex-odd-r}
    - path: [[0, 0], [1, 2]]
      gives: {cost: 2, points: [[0, 0], [0, 1], [1, 2]]}
