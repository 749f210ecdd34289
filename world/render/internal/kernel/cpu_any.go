package kernel

import "golang.org/x/sys/cpu"

// Wide says that the assembly is used. GODEBUG=cpu.avx2=off turns it off, and so
// do tests, to compare the two.
var Wide = cpu.X86.HasAVX2
