package npl

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var stateSeeds = flag.Int("state-seeds", 12, "how many random histories of a state to try")

// mutator changes its state at random, in every way that a script can, and shows it with
// its shape and order.
const mutator = `
local edition = $V
local Class = {} Class.__index = Class
local function method() end
given = {1, 2, {3}, f = method}
local M = commonlib.gettable("shared.module")
M.list = {}
local random = math.random

local function tables()
  local all, seen = {pool, given, M.list}, {}
  local i = 1
  while all[i] and #all < 60 do
    for k, v in pairs(all[i]) do
      if type(v) == "table" and not seen[v] then seen[v], all[#all + 1] = true, v end
    end
    i = i + 1
  end
  return all
end

function mutate(steps)
  pool = pool or {}
  given.changed, M.list.changed = true, true
  local all = tables()
  local function any() return all[random(#all)] end
  local function value()
    return ({random(9), random() - 0.5, "s" .. random(99), true, false, {}, {}, any(), method,
      string.rep("long", random(60, 70))})[random(11)]
  end
  local function key()
    return ({random(5), random(400), "k" .. random(5), "k" .. random(400), random(4) + 0.5, true, any(), method})[random(8)]
  end
  for _ = 1, steps do
    local t, op = any(), random(14)
    if op <= 4 then t[key()] = value()
    elseif op == 5 then table.insert(t, random(#t + 1), value() or 0)
    elseif op == 6 then table.remove(t, random(#t + 1))
    elseif op == 7 then for i = 1, random(200) do t[#t + 1] = random(99) end
    elseif op == 8 then local from = random(300) for i = from, from + random(200) do t[random(2) == 1 and i or "k" .. i] = i end
    elseif op == 9 then for k in pairs(t) do if random(5) > 1 then t[k] = nil end end
    elseif op == 10 then setmetatable(t, random(2) == 1 and Class or nil)
    elseif op == 11 then pcall(table.sort, t, function(a, b) return (tonumber(a) or 0) < (tonumber(b) or 0) end)
    elseif op == 12 then _G["g" .. random(4)] = value()
    elseif op == 13 then M["m" .. random(4)] = value()
    else rawset(t, key(), nil) end
  end
end

function show()
  local out, ids, queue = {}, {[method] = "method", [Class] = "Class"}, {}
  local function name(v)
    if type(v) == "table" and not ids[v] then queue[#queue + 1] = v ids[v] = "t" .. #queue end
    return ids[v] or tostring(v)
  end
  name({pool, given, M.list, g1, g2, g3, g4, M.m1, M.m2, M.m3, M.m4})
  for _, t in ipairs(queue) do
    out[#out + 1] = "\n#" .. #t .. name(getmetatable(t) or "")
    for k, v in pairs(t) do out[#out + 1] = name(k) .. "=" .. name(v) end
  end
  print(table.concat(out, " "))
end` + obey

// Whatever has been written since whichever checkpoint, a restart, a reload, one that fails
// and sleep must each leave the state as it was.
func TestRandomStateSurvivesEverything(t *testing.T) {
	for seed := range uint64(*stateSeeds) {
		edition := func(n int) string { return strings.ReplaceAll(mutator, "$V", fmt.Sprint(n)) }
		w, random := newLasting(t, edition(0), func(c *Config) { c.Seed = seed }), rand.New(rand.NewPCG(seed, 1))
		show := func() []string {
			defer func() { w.printed = nil }()
			return strings.Fields(w.do("show()").expectFaults().expectLog().printed[0])
		}
		for step := 1; step <= 10; step++ {
			for range 1 + random.IntN(3) {
				w.save()
				w.do(fmt.Sprintf("mutate(%d)", 1+random.IntN(8)))
			}
			want := show()
			switch random.IntN(5) {
			case 0:
				w.reload(edition(step))
			case 1:
				w.freeze(w.idleNeurons())
			case 2:
				if w.tryReload("NPL.migrate(function() mutate(9) error() end)"+edition(step)) == nil {
					t.Fatal("the failure went unnoticed")
				}
			default:
				w.restart()
			}
			got := show()
			for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
				got, want = got[1:], want[1:]
			}
			if len(got)+len(want) > 0 {
				t.Fatalf("seed %d, step %d: got %.200s, want %.200s", seed, step, strings.Join(got, " "), strings.Join(want, " "))
			}
		}
	}
}
