# The V-list of a full tree with 262,144 leaves.
app: pvfmm_vlist
mode: vlist
tree: {depth: 6}
order: 6
evaluations: 5
