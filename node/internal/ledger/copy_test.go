package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

func pair(t *testing.T) (host, standby *Ledger) {
	host, standby = openOn(t, newMemDisk()), openOn(t, newMemDisk())
	set(host, 1, "a", "1")
	expect(t, "the first copy", catchUp(standby, host), "SRE")
	return host, standby
}

func TestOnlyWhatIsOnTheDiskIsServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, standby := pair(t)
		connect(t, standby, host)
		synctest.Wait()
		gate, d := make(chan struct{}), host.disk.(*memDisk)
		d.locked(func() { d.gate = gate })
		host.Append(Batch{Changes: []Change{{"a", []byte("2")}}})
		synctest.Wait()
		expect(t, "before the sync", show(standby.Read()), "a=1")
		close(gate)
		synctest.Wait()
		expect(t, "after it", show(standby.Read()), "a=2")
	})
}

func TestAFollowerALittleBehindGetsBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, standby := pair(t)
		for i := range 40 { // across compactions and restarts
			set(host, 1, "a", fmt.Sprint(i))
			set(host, 1, "b", fmt.Sprint(i))
			if i%3 == 0 {
				check(host.Close())
				host = openOn(t, host.disk.(*memDisk))
			}
			expect(t, "the frames", catchUp(standby, host), "BB")
		}
		expect(t, "it was compacted", host.log.number > 2, true)
		expect(t, "when level", catchUp(standby, host), "")
		set(standby, 2, "moved", "yes")
		expect(t, "the former host", catchUp(host, standby), "B")
		expect(t, "its records", show(host.Read()), "a=39 b=39 moved=yes")
	})
}

func TestAnAncestorIsNoFork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, standby := pair(t)
		for i := range 50 {
			set(host, uint64(i), "b", fmt.Sprint(i))
			check(host.Close())
			host = openOn(t, host.disk.(*memDisk))
		}
		expect(t, "the frames", catchUp(standby, host), "SRE")
		expect(t, "the records", show(standby.Read()), "a=1 b=49")
		expect(t, "forks", len(must(standby.Forks())), 0)
	})
}

func TestTheLineageIsBounded(t *testing.T) {
	var l, first lineage
	for i := range maxRuns + 1 {
		l.advance(newEntry(l.mark, newID(), Batch{Use: 5}))
		if i == 0 {
			first = lineage{l.mark, slices.Clone(l.runs)}
		}
		index, _ := first.parting(l)
		expect(t, "the first state is known as an ancestor", index == 1, i < maxRuns)
	}
	expect(t, "runs", len(must(parsePreface(preface{lineage: l}.frame())).runs), maxRuns)
}

func TestALosingStateIsKeptAndCanBeRestored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loser, winner := pair(t)
		var heard []Fork
		loser.options.Forked = func(f Fork) { heard = append(heard, f) }
		lost := set(loser, 5, "b", "lost")
		set(winner, 9, "b", "won")
		catchUp(loser, winner)
		expect(t, "the records", show(loser.Read()), "a=1 b=won")
		forks := must(loser.Forks())
		expect(t, "the forks that were told of", heard, forks)
		expect(t, "the fork's mark", forks[0].Mark, lost)
		expect(t, "its records", show(loser.ReadFork(forks[0].ID)), "a=1 b=lost")

		expectError(t, loser.Adopt("../"+forks[0].ID), "there is no fork")
		check(loser.Adopt(forks[0].ID))
		expect(t, "the adopted mark", must(loser.Synced()), lost)
		set(loser, 6, "c", "on")
		catchUp(winner, loser)
		for _, l := range []*Ledger{loser, winner} {
			expect(t, "the records", show(l.Read()), "a=1 b=lost c=on")
			forks := must(l.Forks())
			expect(t, "forks", len(forks), 1)
			expect(t, "the former head", show(l.ReadFork(forks[0].ID)), "a=1 b=won")
		}
	})
}

func TestAnEmptyLedgerReplacesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, _ := pair(t)
		expect(t, "the frames", catchUp(host, openOn(t, newMemDisk())), "")
		expect(t, "the records", show(host.Read()), "a=1")
	})
}

func TestUnusedForksGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loser, winner := pair(t)
		lose := func(use uint64) {
			set(loser, use, "b", "lost")
			set(winner, 1, "b", "won")
			catchUp(loser, winner)
		}
		uses := func() (uses []uint64) {
			for _, f := range must(loser.Forks()) {
				uses = append(uses, f.Mark.Use)
			}
			return uses
		}
		lose(2)
		for range maxForks + 3 {
			lose(1)
		}
		expect(t, "the forks' uses", uses(), append(slices.Repeat([]uint64{1}, maxForks-1), 2))
		for range maxForks {
			lose(3)
		}
		lose(1)
		expect(t, "the forks' uses", uses(), slices.Repeat([]uint64{3}, maxForks))
		check(loser.Adopt(must(loser.Forks())[0].ID))
		expect(t, "forks after one is restored", len(uses()), maxForks)
	})
	large := slices.Repeat([]Fork{{Bytes: MaxState}}, 6)
	expect(t, "large forks that are dropped", len(surplus(large)), 2)
}

func TestAddingAForkTwiceKeepsOne(t *testing.T) {
	l, mark := openOn(t, newMemDisk()), Mark{Origin: 1, Index: 1}
	first := must(l.AddFork(mark, Records{{"a", []byte("1")}}))
	expect(t, "the ID", must(l.AddFork(mark, Records{{"a", []byte("1")}})).ID, first.ID)
	must(l.AddFork(mark, Records{{"a", []byte("2")}}))
	expect(t, "forks", len(must(l.Forks())), 2)
	_, err := l.AddFork(mark, Records{{strings.Repeat("k", maxKey+1), []byte{}}})
	expectError(t, err, "a key has more than")
}

func TestASnapshotCountsOnlyWhenWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := openOn(t, newMemDisk()), openOn(t, newMemDisk())
		mark := set(ours, 1, "a", "ours")
		set(theirs, 1, "a", "theirs")
		stream := streamOf(theirs, mark)
		for at := 1; at < len(stream); at++ {
			flipped := bytes.Clone(stream)
			flipped[at] ^= 1
			expectError(t, ours.Follow(bytes.NewReader(flipped)), "cannot copy the state")
			if at != len(formatLine) {
				expectError(t, ours.Follow(bytes.NewReader(stream[:at])), "cut short")
			}
			expect(t, "the head", ours.Head(), mark)
			expect(t, "the files", must(ours.disk.list("")), []string{logName(1)})
		}
	})
}

func TestAStuckFollowerDoesNotHoldUpTheWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, standby := pair(t)
		set(host, 1, "big", strings.Repeat("x", 3*chunkBytes))
		r, w := io.Pipe()
		go func() { _ = w.CloseWithError(host.Serve(t.Context(), w, Mark{})) }()
		start := make([]byte, 100)
		must(io.ReadFull(r, start))
		for i := range 20 {
			set(host, 1, "big", strings.Repeat(fmt.Sprint(i%10), 3*chunkBytes))
			synctest.Wait()
		}
		expect(t, "logs: the one being sent, and the newest", len(must(host.logs())), 2)
		ended := make(chan error)
		go func() { ended <- standby.Follow(io.MultiReader(bytes.NewReader(start), r)) }()
		synctest.Wait()
		expect(t, "the follower's mark", must(standby.Synced()), host.Head())
		expect(t, "logs", len(must(host.logs())), 1)
		check(host.Close())
		expect(t, "serving ends with the ledger", errors.Is(<-ended, ErrClosed), true)
	})
}

func TestALedgerThatWritesStopsFollowing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, standby := pair(t)
		r, w := io.Pipe()
		ended := make(chan error)
		go func() { ended <- standby.Follow(r) }()
		synctest.Wait()
		mark := set(standby, 2, "taken", "over")
		must(w.Write(streamOf(host, Mark{})))
		expect(t, "the error", errors.Is(<-ended, errOvertaken), true)
		expect(t, "the head", standby.Head(), mark)
	})
}

func TestHostileStreamsAreRefused(t *testing.T) {
	begin := preface{lineage: lineage{mark: Mark{Origin: 1, Index: 1}}}.frame()
	record := func(key string, value []byte) frame {
		return frame(appendChange(newFrame(recordsFrame, 0), key, value)).finish()
	}
	batch := func(after Mark, key string) frame {
		return newEntry(after, 1, Batch{Changes: []Change{{key, []byte{}}}}).frame
	}
	huge, long := newFrame(batchFrame, 0), strings.Repeat("k", maxKey+1)
	order.PutUint64(huge[4:], maxFrame+1)
	for name, c := range map[string]struct {
		frames []frame
		want   string
	}{
		"a huge frame":         {[]frame{huge}, "too long"},
		"a long key":           {[]frame{batch(Mark{}, long)}, "a key has more than 1024 KiB"},
		"one in a snapshot":    {[]frame{begin, record(long, []byte{})}, "a key has more than"},
		"a gap":                {[]frame{batch(Mark{Origin: 1, Index: 1}, "a")}, "out of place"},
		"a repeated record":    {[]frame{begin, record("a", []byte{}), record("a", []byte{})}, "malformed"},
		"a deleted record":     {[]frame{begin, record("a", nil)}, "malformed"},
		"frames of nothing":    {[]frame{begin, newFrame(recordsFrame, 0).finish()}, "malformed"},
		"an empty state":       {[]frame{preface{}.frame()}, "malformed"},
		"an index at its end":  {[]frame{preface{lineage: lineage{mark: Mark{Origin: 1, Index: math.MaxUint64}}}.frame()}, "malformed"},
		"too long a lineage":   {[]frame{preface{lineage: lineage{Mark{Origin: 1, Index: 1}, make([]run, maxRuns+1)}}.frame()}, "malformed"},
		"too large a state":    {[]frame{batch(Mark{}, strings.Repeat("k", 100))}, "more than 1024 MiB"},
		"an unexpected ending": {[]frame{newFrame(endFrame, 0).finish()}, "out of place"},
	} {
		t.Run(name, func(t *testing.T) {
			l := openOn(t, newMemDisk())
			l.census.total = MaxState - 100
			expectError(t, l.Follow(strings.NewReader(formatLine+string(slices.Concat(c.frames...)))), c.want)
			expect(t, "the head", l.Head(), Mark{})
		})
	}
}
