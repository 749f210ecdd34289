package table_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// check compares a table with a map, by look-up, traversal and length.
func check(t *testing.T, tb *lua.LTable, model map[lua.LValue]lua.LValue) {
	t.Helper()
	seen, last := map[lua.LValue]lua.LValue{}, lua.LNil
	table.Each(tb, func(key, v lua.LValue) {
		position, ok := table.After(tb, last, 0)
		if _, twice := seen[key]; twice || !ok || table.Seek(tb, position).Value != v || table.Get(tb, key) != v {
			t.Fatalf("key %v, after %v, is repeated or cannot be found again", key, last)
		}
		seen[key], last = v, key
	})
	if !maps.Equal(seen, model) {
		t.Fatalf("the table has %d entries and the model %d, or they differ", len(seen), len(model))
	}
	if n, _ := table.Len(tb); n > 0 && model[lua.LNumber(n)] == nil || model[lua.LNumber(n+1)] != nil {
		t.Fatalf("%d is not a border", n)
	}
}

func TestTablesAgreeWithAMapAndStaySmall(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		tb, model, most := table.New(0, 0), map[lua.LValue]lua.LValue{}, 0
		var drain table.Drain
		set := func(key, v lua.LValue) {
			if drain.Table == nil || random.IntN(200) == 0 { // now and then behind its back
				table.Set(tb, key, v)
			} else {
				drain.Set(key, v)
			}
			if first := drain.First(tb); first.Value != table.Seek(tb, 0).Value {
				t.Fatalf("seed %d: the drain starts at %v", seed, first.Key)
			}
			if v == lua.LNil {
				delete(model, key)
			} else {
				model[key] = v
			}
			most = max(most, len(model))
		}
		for range 12 {
			start, step := []int{1, 2, 300, 1<<26 - 100, len(model) + 1}[random.IntN(5)], []int{1, 1, -1, 2, 5, 1000}[random.IntN(6)]
			window, named := []int{0, 3, 50, 1000}[random.IntN(4)], random.IntN(5) == 0
			key := func(i int) lua.LValue {
				if named {
					return lua.LString(fmt.Sprint(start + i*step))
				}
				return lua.LNumber(start + i*step)
			}
			for i := range random.IntN(600) {
				set(key(i), lua.LNumber(random.Float64()))
				set(key(i-window), lua.LNil)
			}
			check(t, tb, model)
			check(t, table.Copy(tb), model)
			if size := table.Size(tb); size > int64(4096+700*most) {
				t.Fatalf("seed %d: %d bytes for at most %d entries", seed, size, most)
			}
		}
	}
}
