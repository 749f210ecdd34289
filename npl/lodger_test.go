package npl

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// lodge makes guests that each have their number as the global n.
func (r *rig) lodge(address string, count int) (guests []*Guest) {
	r.t.Helper()
	for i := range count {
		v, err := r.NewGuest(address, []Field{{Name: "n", Value: lua.LNumber(i + 1)}}, func() {})
		if err != nil {
			r.t.Fatal(err)
		}
		guests = append(guests, v)
	}
	return guests
}

func TestAGuestRunsInTheGroupsOrderWithStateOfItsOwn(t *testing.T) {
	r := newRig(t, files{"main.npl": `print("main")`, "g.lua": `
		count = 0
		function onstart() print("start", n, NPL.activate, NPL.load, commonlib) end
		function add(msg) count = count + msg.by  print(n, count) end`})
	guests := r.lodge("g.lua", 2)
	guests[0].Fire("add", nil, Field{Name: "by", Value: lua.LNumber(100)}) // before it has started
	r.run(0).expect("start 1 nil nil nil", "start 2 nil nil nil")
	before := r.Work()
	guests[1].Fire("add", nil, Field{Name: "by", Value: lua.LNumber(2)})
	if err := r.Start("main.npl", ""); err != nil {
		t.Fatal(err)
	}
	guests[0].Fire("add", nil, Field{Name: "by", Value: lua.LNumber(5)})
	guests[0].Fire("missing", nil)
	r.run(0).expect("2 2", "main", "1 5").expectFaults()
	if r.Work() <= before || !guests[0].Defines("add") || guests[0].Defines("count") {
		t.Errorf("work %d after %d, or Defines is wrong", r.Work(), before)
	}
}

func TestClosingAGuestDropsItsEventsAndTimers(t *testing.T) {
	r := newRig(t, files{"g.lua": `
		NPL.every(1, function() print("beat") end)
		NPL.after(0.5, function() print("cancelled") end):cancel()
		NPL.after(1.5, function() log("%d once", n) end)
		function hear() print("heard") end`})
	v := r.lodge("g.lua", 1)[0]
	r.run(2*time.Second).expect("beat", "beat").expectLog("g.lua: 1 once")
	v.Fire("hear", nil)
	v.Close()
	v.Close()
	r.run(time.Minute).expect().expectFaults()
	if _, wanted := r.Next(); wanted || v.Defines("hear") {
		t.Error("something is left of the guest")
	}
}

func TestAGuestsErrorIsReportedOnceForALine(t *testing.T) {
	r := newRig(t, files{"g.lua": "function a() error('a' .. n) end\nfunction b() error('b') end\nfunction c() print(n) end"})
	guests := r.lodge("g.lua", 2)
	for range 3 {
		r.run(time.Second)
		for _, v := range guests {
			v.Fire("a", nil)
			v.Fire("b", nil)
		}
	}
	guests[1].Fire("c", nil)
	r.run(0).expect("2").expectFaults("g.lua:1: a1", "g.lua:2: b")
}

func TestAGuestThatCannotStartOrOverrunsIsClosed(t *testing.T) {
	const open = "function f() end\n"
	for source, want := range map[string]string{
		open + "x = = 1":        "g.lua:2: ",
		open + "error('early')": "g.lua:2: early",
		open + "function onstart() while true do pcall(function() while true do end end) end end": "g.lua:2: instruction limit of 1000000 exceeded: the guest was closed",
		open + "t = {} NPL.every(0, function() t[#t + 1] = ('x'):rep(2000) .. #t end)":            "memory limit",
		open + "function onstart() local function f() return 1 + f() end f() end":                 "the guest was closed",
		open + "local function hoard(s) NPL.every(9, function() return s end) end " +
			"NPL.every(1, function() hoard(('x'):rep(30000) .. math.random()) end)": "memory limit",
		open + "for i = 1, 33 do NPL.after(1, print) end": "g.lua:2: limit of 32 timers",
		open + "NPL.after(1, 'main.npl', {})":             "function expected",
		strings.Repeat(open, 2000):                        "g.lua:1: cannot load the guest: g.lua is larger than 32768 bytes",
	} {
		r := newRig(t, files{"g.lua": source, "main.npl": `print("goes on")`})
		guests := r.lodge("g.lua", 3)
		r.run(time.Minute).start().expect("goes on")
		if len(r.faults) == 0 || len(r.faults) > 2 || !strings.Contains(r.faults[0], want) {
			t.Errorf("%.100q gave %q, want %q", source, r.faults, want)
		}
		if _, wanted := r.Next(); wanted || len(r.lodging.guests) > 0 || guests[2].Defines("f") {
			t.Errorf("%.100q is still open", source)
		}
	}
}

func TestBusyGuestsShareOnePartOfASlice(t *testing.T) {
	r := newRig(t, files{"main.npl": `print("main")`, "g.lua": `function work() for i = 1, 200000 do end  print(n) end`})
	guests := r.lodge("g.lua", 20)
	r.run(0)
	var want []string
	for i, v := range guests {
		v.Fire("work", nil)
		want = append(want, fmt.Sprint(i+1))
	}
	if err := r.Start("main.npl", ""); err != nil {
		t.Fatal(err)
	}
	r.Slice(0)
	at := slices.Index(r.printed, "main")
	if at < 1 || at > 10 {
		t.Fatalf("the first slice printed %q", r.printed)
	}
	r.run(0).expect(slices.Insert(want, at, "main")...)
}

func TestAGuestsQueueAndOutputAreBounded(t *testing.T) {
	r := newRig(t, files{"main.npl": `print("main")`, "g.lua": `function shout() print(("x"):rep(1000)) end`})
	v := r.lodge("g.lua", 1)[0]
	r.run(0)
	for range 2 * maxLodgerQueue {
		v.Fire("shout", nil)
	}
	r.start().expectLog("g.lua: an event was dropped: the guest has reached its limit of 1024", "were not shown")
	if lines := len(r.printed); lines > lodgingOutputBurst/1000 || !slices.Contains(r.printed, "main") {
		t.Errorf("%d lines were printed", lines)
	}
}

func TestGuestsHaveHalfOfTheGroupsMemory(t *testing.T) {
	r := newRig(t, files{"g.lua": ""})
	guests := r.lodge("g.lua", 256)
	for range 2 {
		if _, err := r.NewGuest("g.lua", nil, func() {}); !errors.Is(err, ErrNoRoomForGuest) {
			t.Errorf("got %v", err)
		}
	}
	r.expectLog(`"g.lua" is not run: no room for another guest: the group has reached its limit of 256`)
	guests[7].Close()
	r.lodge("g.lua", 1)
}

func TestTheNewestGuestsGoWhenTheyHoldTheMostOfAFullGroup(t *testing.T) {
	hoard := `hoard = {} for i = 1, 5 do hoard[i] = ("x"):rep(800000) .. i end  function activate() print(#hoard) end`
	r := newRig(t, files{"g.lua": "function f() end", "a.npl": hoard, "b.npl": hoard, "c.npl": hoard,
		"main.npl": `for _, name in ipairs{"a.npl", "b.npl", "c.npl"} do NPL.activate(name, {}) end`}, tight)
	r.start().expect("5", "5", "5")
	guests := r.lodge("g.lua", 20)
	r.run(0).expectFaults("guests were closed: the group is over its memory limit of 16 MiB")
	if !guests[0].Defines("f") || guests[19].Defines("f") {
		t.Error("the wrong guests were closed")
	}
}

type countedFiles struct {
	files
	reads map[string]int
}

func (f countedFiles) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	f.reads[path]++
	return f.files.ReadFile(ctx, path, limit)
}

func TestAFileIsCompiledOnceAndIdleOnesMakeRoom(t *testing.T) {
	source := countedFiles{files{}, map[string]int{}}
	for i := range maxGuestFiles + 1 {
		source.files[fmt.Sprint(i, ".lua")] = ""
	}
	r := newRig(t, source.files, func(c *Config) { c.Namespace.files = source })
	for range 2 {
		guests := r.lodge("0.lua", 5)
		r.run(0)
		for _, v := range guests {
			v.Close()
		}
	}
	if source.reads["0.lua"] != 1 {
		t.Errorf("it was read %d times", source.reads["0.lua"])
	}
	for i := range maxGuestFiles {
		r.lodge(fmt.Sprint(i+1, ".lua"), 1)
	}
	if _, err := r.NewGuest("0.lua", nil, func() {}); !errors.Is(err, ErrNoRoomForGuest) {
		t.Errorf("got %v", err)
	}
}

// slowRouter answers fetches with whatever it has when it is asked.
type slowRouter struct {
	Router
	fetched []string
	source  string
	err     error
}

func (s *slowRouter) Fetch(file Link, _ int64) func() ([]byte, error) {
	s.fetched = append(s.fetched, file.String())
	return func() ([]byte, error) { return []byte(s.source), s.err }
}

func TestTheGroupGoesOnWhileAGuestIsFetchedAndAFailedFetchIsTriedAgain(t *testing.T) {
	const link = "para://" + otherName + "/g.lua"
	slow := &slowRouter{err: ErrPending, source: "print('came', n)\nerror('late')"}
	r := newRig(t, files{"main.npl": `print("main")`}, func(c *Config) { slow.Router, c.Router = c.Router, slow })
	guests := r.lodge(link, 3)
	r.start().run(time.Minute).expect("main")
	slow.err = errors.New("nobody has it")
	for range 20 {
		r.run(time.Second)
	}
	r.expectFaults("g.lua@" + otherName + ":1: cannot fetch the guest yet: nobody has it")
	guests[1].Close()
	slow.err = nil
	r.run(time.Minute).run(0).run(0).expect("came 1", "came 3").expectFaults("g.lua@" + otherName + ":2: late")
	if !slices.Equal(slow.fetched, []string{link, link, link, link}) {
		t.Errorf("fetched %q", slow.fetched)
	}
}

func TestLocateSpellsAnAddressForEveryGroup(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.load("lib/a.npl")
-- paranode.toml --
[imports]
shop = "para://$SHOP"
-- lib/g.lua --
-- lib/a.npl --
for _, address in ipairs{"./G.lua", "g.lua@shop", "para://$SHOP/g.lua?at=x", "lib/g.lua@" .. NPL.namespace(), "g.lua", "g.txt", "$OTHER:lib/g.lua"} do
  print(Test.locate(address))
end`))
	r.Library("Test", map[string]lua.LGFunction{"locate": func(L *lua.LState) int {
		address, err := r.Locate(L, r.Text(L, 1))
		if err != nil {
			address = err.Error()
		}
		return push(L, lua.LString(address))
	}})
	link := "para://" + otherName + "/g.lua"
	r.start().expect("lib/g.lua", link, link, "lib/g.lua", `there is no file "g.lua"`,
		`"g.txt" is no neuron: its name must end in .npl or .lua`, "a guest runs here, so its address can have no nid")
}

func BenchmarkGuest(b *testing.B) {
	r := newRig(b, files{"g.lua": `count = 0 function beat(msg) count = count + msg.by end`})
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	guests := r.lodge("g.lua", 256)
	r.run(0)
	each := (heap() - before) / 256
	for i := 0; b.Loop(); i++ {
		if guests[i%256].Fire("beat", nil, Field{Name: "by", Value: lua.LNumber(1)}); i%256 == 255 {
			r.run(0)
		}
	}
	b.ReportMetric(each, "B/guest")
}
