package node_test

import (
	"fmt"
	"testing"
)

func TestAWorldReadsOnlyTheKeysThatAreSharedWithIt(t *testing.T) {
	const reader = `print(ParaStore.Get("pack", "home"), ParaStore.Get("diary", "home"))
-- paranode.toml --
name = %q
imports = {home = %q}
`
	p := alone(t, t.TempDir())
	visit := func(link, want string) (leave func()) {
		t.Helper()
		session, printed := p.play(link)
		printed.expect(want)
		return func() { session.Close() }
	}
	dir := folder(t, "\n-- paranode.toml --\nname = 'home'\n")
	home := p.publish(dir).Name
	friend := p.publish(folder(t, fmt.Sprintf(reader, "friend", "para://"+home))).Name
	stranger := p.publish(folder(t, fmt.Sprintf(reader, "stranger", "para://"+home))).Name
	write(t, dir, fmt.Sprintf(`-- main.npl --
local n = (ParaStore.Get("pack") or 0) + 1
ParaStore.Set("pack", n)  ParaStore.Set("diary", "private")
ParaStore.Share("pack", n < 3 and {"para://%s"} or nil)
print(table.concat(ParaStore.Keys(), " "), ParaStore.Get("pack", "para://%s"))`, friend, home))
	p.publish(dir)

	visit(friend, "nil nil")()
	visit(home, "diary pack 1")()
	visit(friend, "1 nil")()
	visit(stranger, "nil nil")()
	leave := visit(home, "diary pack 2")
	visit(friend, "2 nil")()
	leave()
	visit(home, "diary pack 3")()
	visit(friend, "nil nil")()
}
