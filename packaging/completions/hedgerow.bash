source <(hedgerow completions bash)
