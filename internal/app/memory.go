package app

import (
	"os"
	"runtime"
)

// ballast makes a small heap look 64 MB larger to the collector, which would otherwise run many times
// a second under load. It is never touched, so it takes no memory itself; and unlike a higher GOGC,
// it costs a large heap no more than a small one.
var ballast []byte

// TuneMemory sets up the collector for a long-running process, unless the operator has.
func TuneMemory() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
	}
	runtime.KeepAlive(ballast)
}
