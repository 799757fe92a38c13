hedgerow completions fish | source
