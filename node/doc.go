// Package node is a Paranode peer that can be embedded in a Go program. New
// starts one; it then publishes, fetches, hosts and plays worlds until Close.
// Client does the same through the node that another process is running, and
// Run runs a folder with no node at all.
//
// The package wires the other packages together, and holds no protocol or
// format of its own: those are in its internal packages.
package node
