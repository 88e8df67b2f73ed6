repo:
  namespace: ridgepoint
