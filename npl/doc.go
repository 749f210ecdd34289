// Package npl runs neurons: sandboxed Lua files that message each other.
//
// A Namespace is a manifest and its files. A Group runs one of its groups in
// one Lua VM, in slices that its owner calls for with the time to use, so the
// same mail at the same times gives the same run. The package starts no
// goroutine and knows no network or scene: mail for other groups leaves
// through a Router, and further script calls are added with Group.Library.
package npl
