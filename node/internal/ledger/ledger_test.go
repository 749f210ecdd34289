package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestRecordsOutliveARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "groups", "world")
	l := must(Open(dir, Options{}))
	expect(t, "a new ledger", show(l.Read()), "")
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the folder was made before it was written")
	}
	set(l, 1, "a", "1", "gone", "2", "empty", "")
	check(l.SetNote([]byte("claim")))
	mark := l.Append(Batch{Epoch: 2, Use: 3, Changes: []Change{{"gone", nil}, {"a", []byte("3")}}})
	expect(t, "the head", show(l.Read()), "a=3 empty=")
	check(errors.Join(l.Close(), l.Close()))

	l = must(Open(dir, Options{}))
	defer l.Close()
	expect(t, "the mark", l.Head(), Mark{Origin: mark.Origin, Epoch: 2, Index: 2, Use: 3, Sum: mark.Sum})
	expect(t, "what is synced", must(l.Synced()), mark)
	expect(t, "the records", must(l.Read()), Records{{"a", []byte("3")}, {"empty", []byte{}}})
	expect(t, "the note", string(l.Note()), "claim")
	for _, entry := range must(os.ReadDir(dir)) {
		if mode := must(entry.Info()).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", entry.Name(), mode)
		}
	}
}

func TestUnderGivesOnePrefix(t *testing.T) {
	records := Records{{"m/a", []byte("0")}, {"n/a", []byte("1")}, {"n/b", []byte("2")}, {"n0", []byte("3")}}
	expect(t, "n/", maps.Collect(records.Under("n/")), map[string][]byte{"a": []byte("1"), "b": []byte("2")})
	expect(t, "s/", len(maps.Collect(records.Under("s/"))), 0)
}

func TestAppendDoesNotWaitAndWritesAreGrouped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newMemDisk()
		l := must(open(folder{d, "state"}, logSlack, Options{}))
		defer l.Close()
		first := set(l, 0, "a", "0")
		d.locked(func() { d.gate, d.syncs = make(chan struct{}), 0 })
		for i := range 100 {
			l.Append(Batch{Changes: []Change{{"a", fmt.Append(nil, i)}}})
			synctest.Wait()
		}
		expect(t, "synced while the disk is stuck", must(l.Synced()), first)
		expect(t, "the head", show(l.Read()), "a=99")
		expect(t, "there is a backlog", l.Backlog() > 100, true)
		close(d.gate)
		check(l.Sync(t.Context()))
		expect(t, "syncs", d.syncs, 2)
		expect(t, "the backlog", l.Backlog(), 0)
	})
}

func TestWritingCostsWhatChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newMemDisk()
		l := openOn(t, d)
		const state, change, changes = 64 << 10, 1 << 10, 500
		set(l, 0, "big", strings.Repeat("x", state))
		d.locked(func() { d.written = 0 })
		for range changes {
			set(l, 0, "small", strings.Repeat("y", change))
			synctest.Wait()
		}
		if d.written > 3*change*changes {
			t.Errorf("%d bytes were written for %d", d.written, change*changes)
		}
		expect(t, "files", len(d.names), 1)
		if l.log.size > 2*state+8*change {
			t.Errorf("the log has %d bytes for a state of %d", l.log.size, state)
		}
		check(l.Close())
		expect(t, "open files", d.openFiles, 0)
	})
}

func TestAFullDiskLosesNothingAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, changes := newMemDisk(), 0
		l := must(open(folder{d, "state"}, smallSlack, Options{Changed: func() { changes++ }}))
		defer l.Close()
		before := set(l, 0, "a", "1")
		d.setFull(true)
		after := l.Append(Batch{Changes: []Change{{"a", []byte("2")}}})
		expectError(t, l.Sync(t.Context()), "cannot save state in state", syscall.ENOSPC.Error(), "make room")
		expectError(t, l.SetNote([]byte("x")), syscall.ENOSPC.Error())
		time.Sleep(10 * retryInterval)
		synctest.Wait()
		mark, err := l.Synced()
		expect(t, "what is synced", mark, before)
		expect(t, "the cause", errors.Is(err, syscall.ENOSPC), true)
		expect(t, "calls of Changed", changes, 2)
		expect(t, "what a restart would find", show(openOn(t, d.killed()).Read()), "a=1")
		d.setFull(false)
		time.Sleep(retryInterval)
		synctest.Wait()
		expect(t, "what is synced once there is room", must(l.Synced()), after)

		d.setFull(true)
		l.Append(Batch{})
		expectError(t, l.Close(), syscall.ENOSPC.Error())
		expect(t, "what opens on a full disk", show(openOn(t, d).Read()), "a=2")
	})
}

// Each byte is damaged in turn, and the log is cut at each.
func TestDamageIsNamedAndLeftAlone(t *testing.T) {
	d := newMemDisk()
	l := openOn(t, d)
	check(l.Adopt(must(l.AddFork(Mark{}, Records{{"a", []byte("1")}})).ID))
	set(l, 0, "b", "2")
	set(l, 0, "c", "3")
	check(l.SetNote([]byte("claim")))
	check(l.Close())
	for name, whole := range d.names {
		for at := range whole.data {
			flipped := bytes.Clone(whole.data)
			flipped[at] ^= 0x80
			for _, data := range [][]byte{flipped, whole.data[:at]} {
				hurt := d.killed()
				hurt.names[name].data = bytes.Clone(data)
				l, err := open(folder{hurt, "state"}, smallSlack, Options{})
				if inSeal := int64(at) >= sealOffset && int64(at) < sealOffset+sealBytes; inSeal && err == nil {
					expect(t, "with a torn seal", show(l.Read()), "a=1 b=2 c=3")
					check(l.Close())
					continue
				}
				expectError(t, err, filepath.Join("state", name)+" is damaged")
				expect(t, "it is ErrDamaged", errors.Is(err, ErrDamaged), true)
				expect(t, "the file", hurt.names[name].data, data)
				expect(t, "open files", hurt.openFiles, 0)
			}
		}
	}
}

func TestADamagedLogCanBeSetAside(t *testing.T) {
	dir := t.TempDir()
	l := must(Open(dir, Options{}))
	set(l, 0, "a", "1")
	fork := must(l.AddFork(Mark{}, Records{{"b", []byte("2")}}))
	check(errors.Join(l.SetNote([]byte("claim")), l.Close()))
	expect(t, "moved from a sound ledger", len(must(SetAside(dir))), 0)
	check(os.WriteFile(filepath.Join(dir, logName(1)), []byte("junk"), 0o600))
	expect(t, "what was moved", string(must(os.ReadFile(must(SetAside(dir))[0]))), "junk")
	l = must(Open(dir, Options{}))
	defer l.Close()
	expect(t, "the head", l.Head(), Mark{})
	expect(t, "the note", string(l.Note()), "claim")
	expect(t, "the fork", show(l.ReadFork(fork.ID)), "b=2")
}

func TestDamageWhileOpenIsReportedAndNotCopied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newMemDisk()
		l := openOn(t, d)
		set(l, 0, "a", "sound")
		d.locked(func() {
			data := d.names[logName(1)].data
			data[len(data)-1] ^= 1
		})
		_, err := l.Read()
		expectError(t, err, logName(1)+" is damaged")
		expectError(t, l.Serve(t.Context(), new(bytes.Buffer), Mark{}), logName(1)+" is damaged")
		for range 30 {
			set(l, 0, "b", "enough to be compacted")
		}
		synctest.Wait()
		_, err = l.Synced()
		expectError(t, err, logName(1)+" is damaged")
	})
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	dir, newer := t.TempDir(), "paranode ledger 2\nwho knows"
	l := must(Open(dir, Options{}))
	expectError(t, l.Follow(strings.NewReader(newer)), "format 2", "upgrade paranode")
	check(l.Close())
	check(os.WriteFile(filepath.Join(dir, logName(1)), []byte(newer), 0o600))
	_, err := Open(dir, Options{})
	expectError(t, err, logName(1), "format 2", "upgrade paranode")
	_, err = SetAside(dir)
	expectError(t, err, "format 2")
}

func TestFollowersKeepUpThroughCompactions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rng, model := rand.New(rand.NewPCG(1, 2)), contents{}
		host, standby, second := openOn(t, newMemDisk()), openOn(t, newMemDisk()), openOn(t, newMemDisk())
		connect(t, standby, host)
		connect(t, second, standby)
		for range 100 {
			for range 1 + rng.IntN(20) {
				host.Append(randomBatch(rng, model))
			}
			synctest.Wait()
			for _, l := range []*Ledger{host, standby, second} {
				expect(t, "the mark", must(l.Synced()), host.Head())
				expect(t, "the records", show(l.Read()), show(model.sorted(), nil))
				expect(t, "forks", len(must(l.Forks())), 0)
			}
		}
		expect(t, "it was compacted", host.log.number > 10, true)
	})
}
