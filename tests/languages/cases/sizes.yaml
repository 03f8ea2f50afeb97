# What does not fit in one message.

cases:
  a large world is cut and joined:
    - upload: [!open [2200, 2000]]
      with:
        upper_floors: [!open [600, 300]]
        links: !links [600]
        fences: !fences [600, 120, 1]
      gives: {links: 600, fences: 71400}
    - download: []
      break: {DownloadMap: 1}
      gives:
        floors: [{cells: {length: 4400000}}, {width: 600, cells: {length: 180000}}]
        links: {length: 600, -1: {name: link-0599}}
        fences: {length: 71400, -1: [[599, 118, 1], [599, 119, 1]]}

  a path of over a million cells is joined, however it travels:
    - upload: [!winding [1501]]
    - path: [[0, 0], [1500, 1500]]
      with: {shape: line}
      gives: &long {cost: 1128000, points: {length: 1128001, 1501: [1500, 1], -1: [1500, 1500]}}
    - path: [[0, 0], [1500, 1500]]
      with: {shape: line, pipelined: false}
      gives: *long

  long fields, matrices and plans are joined:
    - upload: [!open [600, 500]]
    - flow: [[0, 0]]
      then: {index_of: [[599, 499]], next: [[499, 499]]}
      gives: [299999, [498, 498]]
    - dense_flow: [[0, 0]]
      with: {with_costs: true}
      gives: {steps: {length: 300000, 0: 4}, costs: {length: 300000, 599: 599.0}}
    - matrix: [!repeat [600, [0, 0]], !repeat [500, [7, 0]]]
      gives: {costs: {length: 300000, -1: 7.0}, rows: {length: 600, -1: {length: 500}}}
    - crowd: [!units [300], 99]
      break: {PlanCrowd: 1}
      gives: {units: {length: 300, 163: {points: {length: 100, 0: [163, 0]}, state: some},
                      -1: {points: {length: 100, 0: [299, 0]}}}}

  a large change is joined:
    - upload: [["."]]
      with: {upper_floors: [!open [600, 300]]}
    - watch: []
      with: {after_version: $v}
    - edit: [!repeat [50000, {area: [0, 0], terrain: wall}]]
      with: {fences: !fences [600, 200, 1]}
    - next: []
      gives: {kind: started}
    - next: []
      gives: {kind: edited, edits: {length: 50000}, symbols: {length: 50000},
              fences: {length: 119400}}

  a query too large for a stream goes alone:
    - upload: [["..."]]
    - path: [[0, 0], [2, 0]]
      with: {blocked: !repeat [60000, [1, 0, 1, 1]]}
      gives: {status: no_path}
