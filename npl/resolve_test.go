package npl

import "testing"

// The examples resolve names on a mesh.
func TestResolveAnswersOnceWhenItFails(t *testing.T) {
	runScripts(t, []script{{name: "no link, and a release that nobody has", source: `
NPL.resolve("not a link", print)
NPL.resolve("para://bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354/a.lua", print)
print("asked")`,
		want: "asked | nil missing | nil unreachable"}})
}
