//go:build unix

package cputime

import (
	"syscall"
	"time"
)

// Used is the sum over all threads since the process began.
func Used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
