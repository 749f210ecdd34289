// Package examples holds worlds to read and to copy, and the tests that run
// them and the scripting guide. Try one with "paranode run examples/movie".
package examples
