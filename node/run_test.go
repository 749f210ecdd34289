package node_test

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paranode/node"
)

func run(t *testing.T, path string, options node.RunOptions) (printed []string, log string, failed bool) {
	t.Helper()
	lines, logged := &transcript{}, &transcript{}
	options.Print, options.Log = lines.add, slog.New(slog.NewTextHandler(logged, nil))
	result, err := node.Run(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return lines.all(), strings.Join(logged.all(), ""), result.Failed
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		name, world, want string
		ticks             int64
	}{
		{"hosts start first, and answer as on the mesh", counterWorld, "server: start | told 2 | asked 2", 0},
		{"it ends when nothing is left, however far off", `NPL.after(1e7, function() print(os.clock()) end)`, "10000000", 0},
		{"or after its ticks", `NPL.every(0.25, function() print(os.clock()) end)`, "0.25 | 0.5", 20},
		{"timers need not fall on ticks", `NPL.after(0.01, function() print(os.clock()) end)`, "0.01", 1},
		{"endless mail does not stop time", `
NPL.this(function() NPL.activate("main.npl") end)
NPL.after(0.05, function() print("timer") end)`, "timer", 3},
		{"things move at 40 ticks a second", `
local walker = ParaScene.CreateCharacter("", "builtin:biped", "", false, 0.3, 0, 1)
walker:SetPosition(0, 0, 5)
ParaScene.Attach(walker)
walker:ToCharacter():WalkTo(100, 0, 5)
for _, at in ipairs{0.51, 2} do NPL.after(at, function() print(("%.2f"):format(walker:GetPosition())) end) end`, "2.00 | 8.00", 0},
		{"a walk that starts late keeps the same pace", `
local me = ParaScene.GetPlayer()
NPL.after(100.01, function() me:MoveTo(8, 0, 0) end)
NPL.after(101.01, function() print(("%.2f"):format(me:GetPosition())) end)`, "4.00", 0},
		{"tiles expire while nothing moves, as in real time", `
ParaTerrain.SetPager(function() end, 10)
NPL.after(1, function() ParaScene.GetPlayer():SetPosition(1e4, 0, 0) end)
for _, at in ipairs{5, 20, 1e7} do NPL.after(at, function() print(ParaTerrain.GetHeight(1, 1)) end) end`, "0 | nil | nil", 0},
		{"there are no other nodes or namespaces", `
NPL.ask("12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd:main.npl", {}, print)
print(NPL.activate("para://k51qzi5uqu5djfh50n3h9ls3s2tknyyovn38cp9qfjerey6f0r9bgsabe7eg69/a.npl"))
-- paranode.toml --
public = ["main.npl"]`, "10 | nil unreachable", 0},
		{"public is enforced, and hosts can sign", `
print(NPL.activate("s/private.npl"))
NPL.ask("s/open.npl", {}, function(reply) print(NPL.verify(reply[1], NPL.namespace()).gold) end)
-- s/open.npl --
NPL.this(function() NPL.reply({NPL.sign({gold = 3})}) end)
-- s/private.npl --
-- paranode.toml --
public = ["s/open.npl"]
groups.s = {files = ["s"], hosts = ["12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"]}`, "8 | 3", 0},
		{"another group's full queue pushes back", `
local sent, text = 0, ("x"):rep(1e5)
while NPL.activate("s.npl", {text}) == 0 do sent = sent + 1 end
NPL.after(0.1, function() NPL.ask("s.npl", {}, function(reply) print(sent, reply.got) end) end)
-- s.npl --
got = -1
NPL.this(function() got = got + 1; NPL.reply({got = got}) end)
-- paranode.toml --
public = ["s.npl"]
groups.s.files = ["s.npl"]`, "84 84", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			printed, log, failed := run(t, folder(t, c.world), node.RunOptions{Ticks: c.ticks})
			if got := strings.Join(printed, " | "); got != c.want || failed {
				t.Errorf("printed %q, want %q; log:\n%s", got, c.want, log)
			}
		})
	}
}

func TestARunRepeatsForItsSeed(t *testing.T) {
	dir := folder(t, `print(math.random(), NPL.nid(), NPL.namespace(), os.time(), {}, print)`)
	with := func(seed uint64) []string {
		printed, _, _ := run(t, filepath.Join(dir, "main.npl"), node.RunOptions{Seed: seed})
		return printed
	}
	if first := with(1); !slices.Equal(first, with(1)) || slices.Equal(first, with(2)) {
		t.Errorf("seed 1 gave %q and %q, and seed 2 %q", first, with(1), with(2))
	}
}
