package npl

import "testing"

func TestAGuestsLibraries(t *testing.T) {
	runScripts(t, []script{
		{name: "one runs inside the guest, which cannot change its host's", source: `
local own = NPL.load("builtin:patterns")
local g = assert(NPL.guest("g.lua", {}, {libraries = {p = "builtin:patterns"}}))
print(g:call("spoil"))
print(type(own.portal), (g:call("reach")))
-- g.lua --
function spoil() local was = type(p.portal); p.portal = nil; return was, NPL end
function reach() p.memory({}) end`,
			want: "true function nil | function false"},

		{name: "only built-in ones are lent", source: `
for _, libraries in ipairs{"builtin:patterns", {"builtin:patterns"}, {p = "g.lua"}, {p = "builtin:none"}} do
  print((select(2, pcall(NPL.guest, "g.lua", {}, {libraries = libraries})):match("librar%a+ %S+")))
end
-- g.lua --
x = 1`,
			want: `libraries must | libraries must | libraries must | library "builtin:none")`},
	})
}
