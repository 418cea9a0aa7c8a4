//go:build unix

package check

import (
	"syscall"
	"time"
)

// CPUTime returns the processor time that the process has used, that of the collector too.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
