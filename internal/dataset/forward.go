package dataset

import "github.com/gradsweep/gradsweep/host/api"

// FORWARD: use api.ReadOptions
type Options = api.ReadOptions

// FORWARD: use api.Description
type Description = api.Description
