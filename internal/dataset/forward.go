package dataset

import "github.com/gradsweep/gradsweep/host/api"

// FORWARD: use api.ReadOptions
type Options = api.ReadOptions
