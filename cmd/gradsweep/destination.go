package main

import (
	"github.com/gradsweep/gradsweep/host"
)

// FORWARD: use host.CheckDestination
var checkDestination = host.CheckDestination
