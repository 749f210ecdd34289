package npl

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var writeFixture = flag.Bool("write-state", false, "write the fixture of today's version of the state")

const stateFixture = "testdata/state-v1.bin"

// fixtureWorld must stay as it is, since the fixture was made by it.
const fixtureWorld = `
local Player = {} Player.__index = Player
function Player:greet() return "I am " .. self.name end
function join(name) return setmetatable({name = name}, Player) end
Game = {score = 0, tick = function() Game.score = Game.score + 1 end}
lib = NPL.load("lib.lua")
round = NPL.after(30, "main.npl", {code = "print('round')"})
NPL.when({"a", "b"}, function() print("both") end)` + obey + `
-- lib.lua --
return {n = 0}`

const fixtureChange = `
ada, lib.n, commonlib.gettable("a.b").c = join("Ada"), 2, {true, false, -0.5, math.floor}
Game.tick() ring = {} ring[ring] = Game.tick
list = {} for i = 1, 130 do list[i] = i end
long, longer = string.rep("x", 300), string.rep("y", 65537)
later = NPL.after(20, "main.npl", {code = "print('later')"}) NPL.SetTimer(1, 25, "main.npl;print('numbered')")
lost = function() end NPL.after(99, lost)`

func (saved records) pack() (packed []byte) {
	for key, value := range saved.all() {
		packed = append(binary.AppendUvarint(packed, uint64(len(key))), key...)
		packed = append(binary.AppendUvarint(packed, uint64(len(value))), value...)
	}
	return packed
}

func unpackRecords(packed []byte) records {
	next := func() (field []byte) {
		length, size := binary.Uvarint(packed)
		packed = packed[min(max(size, 1), len(packed)):]
		length = min(length, uint64(len(packed)))
		field, packed = packed[:length], packed[length:]
		return field
	}
	saved := records{}
	for len(packed) > 0 {
		key := string(next())
		saved[key] = next()
	}
	return saved
}

func fixture(t testing.TB) records {
	t.Helper()
	packed, err := os.ReadFile(stateFixture)
	if err != nil {
		t.Fatal(err)
	}
	return unpackRecords(packed)
}

func TestTheFixtureOfVersion1Opens(t *testing.T) {
	if *writeFixture {
		w := newLasting(t, fixtureWorld).do(fixtureChange).post("main.npl", `{"a": 1}`).wait(10 * time.Second)
		w.post("main.npl", `{"b": 1, "code": "print('queued')"}`).save()
		if err := os.WriteFile(stateFixture, w.saved.pack(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w := &lasting{rig: newRig(t, parseFiles(fixtureWorld))}
	if err := w.Restore(fixture(t).all()); err != nil {
		t.Fatal(err)
	}
	w.wait(0).expectLog("timer at", "main.npl: lost").expect("queued", "both")
	w.do(`ring[ring]() print(ada:greet(), Game.score, lib.n, a.b.c[4](a.b.c[3]), #list, #long, #longer)`).expect("I am Ada 2 2 -1 130 300 65537")
	w.wait(20*time.Second).expect("later", "numbered", "round").expectFaults()
}

func TestANewerStateIsRefusedByName(t *testing.T) {
	saved := fixture(t)
	saved[groupKey] = []byte{stateVersion + 1}
	if err := newRig(t, parseFiles(fixtureWorld)).Restore(saved.all()); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingOrShortRecordIsAnError(t *testing.T) {
	for key, value := range fixture(t) {
		for _, damaged := range [][]byte{nil, value[:len(value)-1], append(slices.Clone(value), 0)} {
			// Nothing refers to a root, and a string says nothing of its length.
			if damaged == nil && key[0] != 't' && key != groupKey || damaged != nil && key[0] == 'x' {
				continue
			}
			saved := fixture(t)
			if saved[key] = damaged; damaged == nil {
				delete(saved, key)
			}
			if _, err := Stateful(saved.all()); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("%s with %d of %d bytes: %v", key, len(damaged), len(value), err)
			}
		}
	}
}

func TestRestoreFailsWithItsTopLevel(t *testing.T) {
	err := newRig(t, parseFiles("\n\nerror('no')")).Restore(fixture(t).all())
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Error() != "main.npl:2: no" {
		t.Errorf("got %v", err)
	}
}

func TestRestoreKeepsWithinTheGroupsMemory(t *testing.T) {
	for _, code := range []string{`s = string.rep("x", 3e6)`, `t = {} for i = 1, 2e4 do t[i] = {} end`, `t = {} for i = 1, 3e4 do t[-i] = true end`} {
		w := newLasting(t, obey).do(code)
		w.save()
		small := newRig(t, w.source, func(c *Config) { c.Limits.Memory = 1 << 20 })
		if err := small.Restore(w.saved.all()); err == nil || !strings.Contains(err.Error(), "more memory") {
			t.Errorf("%s: %v", code, err)
		}
	}
}

// useAnyState does all that a node does with records, and checks that what it accepts it
// can save and accept again.
func useAnyState(t *testing.T, saved records) {
	if text, err := StateToJSON(saved.all()); err == nil && !json.Valid(text) {
		t.Errorf("not JSON: %s", text)
	}
	_, _ = Stateful(saved.all())
	small := func(c *Config) { c.Limits = Limits{Instructions: 100_000, Memory: 4 << 20} }
	w := &lasting{source: parseFiles(fixtureWorld), saved: maps.Clone(saved), adjust: []func(*Config){small}}
	if w.rig = newRig(t, w.source, small); w.Restore(saved.all()) != nil {
		return
	}
	for i := range 3 {
		w.Slice(time.Duration(i) * time.Minute)
	}
	w.freeze(w.idleNeurons())
	_ = w.tryReload("x = 1" + fixtureWorld)
	w.save()
	if _, err := Stateful(w.saved.all()); err != nil {
		t.Errorf("its own checkpoint: %v", err)
	}
}

func smallFixture(t testing.TB) records {
	saved := fixture(t)
	for key, value := range saved {
		if len(value) > 1000 && bytes.HasSuffix(value, []byte("yyy")) {
			saved[key] = value[:300]
		}
	}
	return saved
}

func TestDamagedStateNeverPanics(t *testing.T) {
	sound, random := smallFixture(t), rand.New(rand.NewPCG(7, 0))
	keys := slices.Sorted(maps.Keys(sound))
	for range 120 {
		saved, key := maps.Clone(sound), keys[random.IntN(len(keys))]
		saved[key] = slices.Clone(saved[key])
		saved[key][random.IntN(min(len(saved[key]), 40))] = byte(random.IntN(24))
		useAnyState(t, saved)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(smallFixture(f).pack())
	f.Fuzz(func(t *testing.T, packed []byte) { useAnyState(t, unpackRecords(packed)) })
}
