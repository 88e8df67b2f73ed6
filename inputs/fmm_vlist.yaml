# The V-list alone, on a full tree: the case for comparing variants.
app: pvfmm_vlist
mode: vlist
tree: {depth: 4}
order: 6
evaluations: 10
