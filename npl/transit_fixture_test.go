package npl

import (
	"flag"
	"os"
	"strings"
	"testing"
)

var writeTransit = flag.Bool("write-transit", false, "write the fixtures of today's version of a move")

// The fixtures are the checkpoints of two groups while x.npl goes from a to b. One has the
// parcel, and the other holds a message for it.
func TestTheFixturesOfAMoveOfVersion1Open(t *testing.T) {
	r := newRealm(t, "-- x.npl --"+answering+"-- y.npl --\n-- z.npl --")
	a, b := r.sites["a"], r.sites["b"]
	if *writeTransit {
		r.eval("x.npl", "purse = {gold = 7}  NPL.after(5, 'x.npl', {code = 'rang = true'})")
	}
	r.assign("x.npl", "b")
	r.follow(a)
	r.follow(b)
	if *writeTransit {
		r.ask(1, "x.npl", `{"code":"purse.gold = purse.gold + 1"}`)
		r.turn(b, false)
	}
	for s, kind := range map[*site]string{a: "v/p", b: "v/m"} {
		file := "testdata/move-" + s.name + "-v1.bin"
		if *writeTransit {
			if err := os.WriteFile(file, s.saved.pack(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		packed, err := os.ReadFile(file)
		if err != nil || !strings.Contains(string(packed), kind) {
			t.Fatalf("%s has no record under %s: %v", file, kind, err)
		}
		s.saved, s.inbox = unpackRecords(packed), nil
		r.restart(s)
	}
	r.settle(100)
	r.expect("x.npl", "return purse.gold, rang", "[8,true]")
}
