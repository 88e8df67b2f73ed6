title: the V-list product
hours: 2
app: pvfmm_vlist
cases:
  - {name: a small full tree, set: {tree: "{depth: 2}", order: "<4..7>", evaluations: 2, vlist.block: "<3|5|7>"}}
  - {name: an uneven tree, set: {tree: "null", mode: fmm, particles: "{distribution: <ellipsoid|plummer>, count: <900..1500>, seed: <1..99999>}", max_per_leaf: "<20..40>", order: "<4..5>", error_samples: 20, vlist.block: "<9..33>"}}
  - {name: a large batch, set: {tree: "{depth: 3}", order: 4, vlist.block: "<65..100>"}}
  - {name: layers at once, threads: 3, set: {tree: "{depth: 3}", order: 5, evaluations: 2, vlist.block: "<5..23>"}}
timed: {set: {vlist.block: "<60..68>"}}
full_size: {set: {}}
kernel: product
levels: {bronze: 0.27, silver: 0.53, gold: 0.73}
hints: [{symptom: scalar}, {below: 0.49}, {below: 0.67}, {}, {}]
