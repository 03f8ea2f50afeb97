# What C++'s compiler refuses, the packages must refuse as they run.

row: &row
  upload: [["....."]]

cases:
  a bad value is named, and is never rounded or dropped:
    - *row
    - path: [[0.5, 0], [4, 0]]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, '~start .*0\.5']
      except: [cpp]
    - path: [[0, 0], [[4, 0], [4294967296, 0]]]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, '~goals\[1\]']
      except: [cpp]
    - path: [[0, 0], [4, 0]]
      with: {agnet: scout}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~agnet]
      except: [cpp]
    - path: [[0, 0], [4, 0]]
      with: {shape: wavy}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~shape.*any-angle.*wavy]
      except: [cpp]
    - path: [[0, 0], [4, 0]]
      with: {partial: "no"}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~partial]
      except: [cpp]
    - edit: [[]]
      with: {unlink: stairs}
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~unlink must be]
      except: [cpp]
    - range: [[0, 0], null]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~budget is required]
      except: [cpp]
    - edit: [null]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~edits is required]
      except: [cpp]
    - paths: [[{start: [0], goals: [4, 0]}, {start: [0, 0], goals: [4, 0]}]]
      gives: [{class: InvalidArgumentError, message: ~start}, {cost: 4}]
      except: [cpp]

  a grid must be whole:
    - upload: [["...", ".."]]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~row 1]
      except: [cpp]
    - upload: [["...\r", "...\r"]]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~line break]
      except: [cpp]
    - upload: [{width: 2, height: 2, cells: "..."}]
      fails: [INVALID_ARGUMENT, InvalidArgumentError, ~2x2]
      except: [cpp]

  a name is only text:
    - upload: [["."]]
      with:
        rules: {terrains: {__proto__: ".", "żużel": "z"},
                agents: {constructor: {costs: {__proto__: 2, "żużel": 3}}}}
    - info: []
      gives: {rules: {agents: {constructor: {costs: {"żużel": 3}}}}}
    - nearest: [[0, 0]]
      gives: {position: [0, 0]}
