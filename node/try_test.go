package node_test

import (
	"fmt"
	"strings"
	"testing"

	"paranode/node"
	"paranode/npl"
)

func TestATrialFindsTopLevelsThatFail(t *testing.T) {
	const world = `$PLAYER
-- server/shop.npl --
$HOSTED
-- paranode.toml --
public = ["server/shop.npl"]
[groups.server]
files = ["server/**"]
`
	for _, c := range []struct{ player, hosted, want string }{
		{`no()`, ``, "[main.npl:1: attempt to call global 'no' (a nil value)]"},
		{``, `local function f() error("no") end f()`, "[server/shop.npl:1: no]"},
		{``, `NPL.this(function() return msg.order.count end)`, "[]"},
		{``, `NPL.load("lib.lua@k51qzi5uqu5dlkyk74gk60n0ejhblub5s7ay5t9cpxq0hfhbanm6hz7wnnfx1c")`, "[]"},
	} {
		dir := folder(t, strings.NewReplacer("$PLAYER", c.player, "$HOSTED", c.hosted).Replace(world))
		if got := fmt.Sprint(node.Try(t.Context(), dir, npl.Limits{})); got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}
