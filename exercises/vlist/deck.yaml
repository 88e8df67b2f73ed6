app: pvfmm_vlist
mode: vlist
tree: {depth: 4}
order: 6
evaluations: 1
