// Package netlab builds networks for tests out of Linux network namespaces: an
// internet with no way out, hosts on it, and homes behind routers. The namespaces
// have no names and belong to threads of the test, so they and their processes go
// however the test ends. It knows nothing of Paranode but its command line.
package netlab
