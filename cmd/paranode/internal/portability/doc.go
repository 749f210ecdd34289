// Package portability has only tests. They check that the command builds for other
// systems, and that worlds compute the same on other processors.
package portability
