//go:build !unix

package check

import "time"

// CPUTime stands in for the process's processor time with the wall clock.
func CPUTime() time.Duration { return wallTime() }
