// Package nav finds the way for a walking body among solids and over terrain.
package nav
