app: pvfmm_vlist
mode: vlist
tree: {depth: 4}
order: 6
vlist: {block: 64}
evaluations: 1
