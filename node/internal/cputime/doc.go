// Package cputime tells how much of the processors this process has had, which on a
// busy machine is far less than the time that has passed.
package cputime
