package presence

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/seat"
)

var update = flag.Bool("update", false, "write the fixture of the current format")

// fixture has the records of the groups "a" and "b", as a CBOR map of maps.
const fixture = "testdata/records-v1.cbor"

func readFixture(t testing.TB) (saved map[string]records) {
	data, err := os.ReadFile(fixture)
	if err == nil {
		err = cbor.Unmarshal(data, &saved)
	}
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

// everyRecord gives some of each kind.
func everyRecord(t testing.TB) map[string]records {
	s := newSaga(t, "a", "b")
	a, b, ann := s.serve("a", "h1", nil, making(1)), s.serve("b", "h1", nil, nil), s.play("ann")
	s.ok(a.Commons.Allow("votes", commons.EachPlayer))
	s.ok(a.Commons.Ban("eve", "cheating"))
	s.ok(a.Commons.Mute("cyd", true))
	s.run(time.Second)
	ann.set("votes/ann", "harbour")
	s.ok(a.Entities.Lend(thing("a", 1), "ann"))
	s.run(time.Second)
	s.ok(a.Commons.SetMovable("ann", false))
	s.ok(a.Commons.Teleport("ann", mgl64.Vec3{9, 0, 0}, nil))
	s.ok(a.Commons.Speak(commons.Announce, "ann", "hello"))
	a.Note("joined/ann", []byte("ann"))
	b.set("score", "3")
	return map[string]records{"a": a.save(), "b": b.save()}
}

func TestWhatVersion1SavedIsRead(t *testing.T) {
	fresh := everyRecord(t)
	if *update {
		sorted, _ := cbor.CanonicalEncOptions().EncMode()
		data, _ := sorted.Marshal(fresh)
		newSaga(t).ok(os.WriteFile(fixture, data, 0o600))
	}
	for _, saved := range []map[string]records{fresh, readFixture(t)} {
		s := newSaga(t, "a", "b")
		a, b := s.serve("a", "h1", saved["a"], making(1)), s.serve("b", "h1", saved["b"], nil)
		s.run(1500 * time.Millisecond)
		c, notes := a.Commons, maps.Collect(a.Notes("joined/"))
		lent, _ := a.Entities.Get(thing("a", 1))
		if keys := fmt.Sprintf("%s", c.Keys("")); keys != "[{score 3 h1} {votes/ann harbour ann}]" || !c.Banned("eve") || !c.Muted("cyd") ||
			a.nicks()+b.nicks() != "annann" || lent.Owner != seat.Player("ann") || string(notes["ann"]) != "ann" ||
			a.lastTime < newYear.Add(2*time.Second).Sub(time.Unix(0, 0)) {
			t.Errorf("it has %s, %q, %v, %q and %v", keys, a.nicks(), lent, notes, a.lastTime)
		}
		other := s.add(seat.Player("other"), nil)
		other.set("votes/other", "x")
		if s.run(time.Second); c.Get("votes/other") == nil {
			t.Error("the grant is gone")
		}
		if again := a.save(); again["c/n/ann"] == nil || again["c/o/ann"] == nil {
			t.Errorf("it keeps only %q", again)
		}
	}
}

func TestACheckpointCostsWhatHasChanged(t *testing.T) {
	s := newSaga(t, "a")
	host := s.serve("a", "h1", nil, making(1))
	if s.run(time.Minute); host.puts > 0 {
		t.Errorf("an empty world put %d records", host.puts)
	}
	for i := range 1000 {
		host.set(fmt.Sprint(i), "x")
	}
	s.run(time.Second).forget()
	if s.run(time.Minute); host.puts > 0 || testing.AllocsPerRun(10, func() { host.Checkpoint(nil) }) > 0 {
		t.Errorf("an idle world put %d records, or allocates", host.puts)
	}
	host.set("7", "y")
	host.set("brief", "y")
	host.set("brief", "")
	if s.run(time.Second); host.puts != 2 {
		t.Errorf("a write put %d records, not the key and the clock", host.puts)
	}
	s.play("ann")
	s.run(time.Second).forget()
	if s.run(time.Minute); host.puts != 6 {
		t.Errorf("with a player who stands still, a minute put %d records", host.puts)
	}
	next := s.serve("a", "h1", s.kill(host), making(1))
	if s.run(time.Second); next.puts > 0 {
		t.Errorf("a restart put %d records", next.puts)
	}
}

func restored(group string, saved records) (*Member, error) {
	return New(Config{Self: seat.ID{Node: "h2", Group: group}, Groups: []string{"a", "b"}, Host: func(string) string { return "" }, Saved: saved.all},
		func(_, _ mgl64.Vec3) bool { return false })
}

func TestNewerDamagedOrOversizedRecordsAreRefused(t *testing.T) {
	crammed := records{}
	for i := range 600 {
		crammed[fmt.Sprint("c/k/", i)] = book.Encode(map[int][]byte{3: make([]byte, commons.MaxValue)})
	}
	for why, changes := range map[string]records{
		"version 2":           {"version": {2}, "c/head": {0xff}},
		"have no version":     {"version": {0xff}},
		`"head"`:              {"c/head": book.Encode(map[int]int64{3: -1})},
		"has an empty part":   {"c/k//": book.Encode(map[int][]byte{3: {1}})},
		"not a peer ID":       {"c/r/\n": {0xa0}},
		"no loan":             {"l/1": {0xa0}},
		"than a world may":    crammed,
		"no player, or no pl": {"c/o/": {0xa0}},
	} {
		saved := readFixture(t)["a"]
		maps.Copy(saved, changes)
		if _, err := restored("a", saved); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want an error with %q", err, why)
		}
	}
}

// Whatever is restored runs, and can be restored again.
func FuzzRecords(f *testing.F) {
	saved := readFixture(f)
	for group, all := range saved {
		for key, value := range all {
			f.Add(group == "a", group == "a", key, value)
		}
	}
	f.Fuzz(func(t *testing.T, wasWarden, isWarden bool, key string, value []byte) {
		group := map[bool]string{true: "a", false: "b"}
		all := maps.Clone(saved[group[wasWarden]])
		all[key] = value
		m, err := restored(group[isWarden], all)
		if err != nil {
			return
		}
		m.Begin()
		for _, now := range []time.Duration{0, time.Minute} {
			m.Absorb(now)
			m.Flush(now)
			m.Checkpoint(func(key string, value []byte) {
				if all[key] = value; value == nil {
					delete(all, key)
				}
			})
			if again, err := restored(group[isWarden], all); err != nil || len(again.Commons.Keys("")) != len(m.Commons.Keys("")) {
				t.Fatalf("it cannot read what it saved: %v", err)
			}
		}
	})
}

func BenchmarkACheckpointOfOneKey(b *testing.B) {
	for _, keys := range []int{10, 50_000} {
		b.Run(fmt.Sprint("among ", keys), func(b *testing.B) {
			host := newSaga(b, "a").serve("a", "h1", nil, nil)
			for i := range keys {
				host.set(fmt.Sprint(i), "x")
			}
			host.save()
			for i := 0; b.Loop(); i++ {
				host.set("7", fmt.Sprint(i))
				host.Checkpoint(func(string, []byte) {})
				host.Commons.Events()
			}
		})
	}
}
