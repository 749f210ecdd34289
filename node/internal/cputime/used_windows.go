package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// Used is the sum over all threads since the process began.
func Used() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask of itself
	return span(kernel) + span(user)
}

func span(t windows.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100
}
