package ledger

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
)

// life takes a ledger through all that changes its folder, and knows what each of its
// states holds.
type life struct {
	t      *testing.T
	ledger *Ledger
	// marks are in the order in which they were the head. safe counts those that have been
	// acknowledged or passed.
	marks  []Mark
	holds  map[Mark]string
	safe   atomic.Int64
	forked Mark
}

// insist repeats what fails, as the ledger's owner would.
func (l *life) insist(do func() error) {
	for tries := 0; ; tries++ {
		err := do()
		if err == nil {
			return
		}
		if !errors.Is(err, syscall.ENOSPC) || tries > 5 {
			l.t.Fatal(err)
		}
	}
}

func (l *life) passed(mark Mark, holds string) {
	l.marks, l.holds[mark] = append(l.marks, mark), holds
}

func (l *life) settle() {
	l.insist(func() error { return l.ledger.Sync(l.t.Context()) })
	l.safe.Store(int64(len(l.marks) - 1))
}

func live(t *testing.T, d *memDisk, l *life) {
	rng, model := rand.New(rand.NewPCG(7, 7)), contents{}
	l.t, l.ledger, l.holds = t, openOn(t, d), map[Mark]string{}
	l.passed(Mark{}, "")
	write := func(rounds int) {
		for range rounds {
			for range 1 + rng.IntN(3) {
				l.passed(l.ledger.Append(randomBatch(rng, model)), show(model.sorted(), nil))
			}
			l.settle()
		}
	}
	write(12)
	l.insist(func() error { return l.ledger.SetNote([]byte("claim")) })

	stranger := openOn(t, newMemDisk())
	l.forked = l.ledger.Head()
	l.passed(set(stranger, 1, "theirs", "1"), "theirs=1")
	stream := streamOf(stranger, l.forked)
	l.insist(func() error { return l.ledger.Follow(bytes.NewReader(stream)) })
	l.settle()

	l.passed(l.forked, l.holds[l.forked])
	l.insist(func() error { return l.ledger.Adopt(must(l.ledger.Forks())[len(must(l.ledger.Forks()))-1].ID) })
	l.settle()
	write(3)
	check(l.ledger.Close())
}

func (l *life) expectWhole(d *memDisk, safe int64) *Ledger {
	after := openOn(l.t, d)
	head := after.Head()
	if !slices.Contains(l.marks[safe:], head) {
		l.t.Fatalf("it opened at %v, though %v was acknowledged", head, l.marks[safe])
	}
	expect(l.t, "the records", show(after.Read()), l.holds[head])
	if head.Origin != 0 && head.Origin != l.forked.Origin {
		forks := must(after.Forks())
		i := slices.IndexFunc(forks, func(f Fork) bool { return f.Mark == l.forked })
		expect(l.t, "the replaced state is kept", i >= 0, true)
		expect(l.t, "the fork", show(after.ReadFork(forks[i].ID)), l.holds[l.forked])
	}
	for _, name := range must(d.list("")) {
		expect(l.t, name+" is left over", strings.HasSuffix(name, draftSuffix), false)
	}
	return after
}

func TestACrashAtAnyMomentLosesNothingThatWasSynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type moment struct {
			disk *memDisk
			safe int64
		}
		var (
			d, l    = newMemDisk(), &life{}
			moments []moment
			rng     = rand.New(rand.NewPCG(3, 4))
		)
		d.before = func(string) error {
			moments = append(moments, moment{d.killed(), l.safe.Load()})
			return nil
		}
		live(t, d, l)
		t.Logf("%d moments, %d logs", len(moments), l.ledger.log.number)
		expect(t, "it was compacted", l.ledger.log.number > 3, true)
		for _, m := range moments {
			for range 3 {
				check(l.expectWhole(m.disk.powerCut(rng), m.safe).Close())
			}
			// What a restart finds counts as synced, so it has to outlast a power cut.
			after := l.expectWhole(m.disk, m.safe)
			expect(t, "after a second crash", openOn(t, m.disk.powerCut(rng)).Head(), after.Head())
			mark := set(after, 0, "more", "1")
			check(after.Close())
			expect(t, "what was written after the crash", openOn(t, m.disk.powerCut(rng)).Head(), mark)
		}
	})
}

func TestADiskThatFailsAtAnyMomentLosesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for failAt, reached := 0, true; reached; failAt++ {
		synctest.Test(t, func(t *testing.T) {
			d, l, ops := newMemDisk(), &life{}, 0
			var meanwhile *memDisk
			var safe int64
			d.before = func(string) error {
				if ops++; ops > failAt && ops <= failAt+1+failAt%3 {
					return syscall.ENOSPC
				}
				if ops <= failAt+20 {
					meanwhile, safe = d.powerCut(rng), l.safe.Load()
				}
				return nil
			}
			live(t, d, l)
			reached = ops > failAt
			expect(t, "open files", d.openFiles, 0)
			l.expectWhole(meanwhile, safe)
			expect(t, "the note", string(l.expectWhole(d.powerCut(rng), l.safe.Load()).Note()), "claim")
		})
	}
}
