// Package lan finds the nodes on the machine's own subnets by mDNS, connects to them,
// and asks them what worlds they have. It knows nothing of what a world is.
package lan
