package ledger

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The fixtures were written by format 1, and are never written again.
const fixtureRecords = "empty= n/score=2 s/flag=carried"

func TestFormat1Opens(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS("testdata/format1")))
	l := must(Open(dir, Options{}))
	defer l.Close()
	expect(t, "the records", show(l.Read()), fixtureRecords)
	expect(t, "the mark", l.Head(), Mark{Origin: 0x5acf05cb0be7b2e7, Epoch: 0x2, Index: 0x9, Use: 0x1e, Sum: 0x6f0e3533e1ba17a4})
	expect(t, "the note", string(l.Note()), "claim")
	expect(t, "the fork", show(l.ReadFork(must(l.Forks())[0].ID)), "n/score=7")

	follower := openOn(t, newMemDisk())
	check(follower.Follow(bytes.NewReader(must(os.ReadFile("testdata/format1.stream")))))
	expect(t, "the stream's records", show(follower.Read()), fixtureRecords)
	expect(t, "its mark", follower.Head(), l.Head())
}

// mend corrects the checksums of frames, which the fuzzer could not get past.
func mend(data []byte, from int) []byte {
	data = slices.Clone(data)
	for rest := data[min(from, len(data)):]; len(rest) >= frameHeader; {
		end := frameHeader + min(order.Uint64(rest[4:]), uint64(len(rest)-frameHeader))
		frame(rest[:end]).finish()
		rest = rest[end:]
	}
	return data
}

func expectUsable(t *testing.T, l *Ledger) {
	var size int64
	for _, record := range must(l.Read()) {
		size += record.Size()
	}
	expect(t, "the census", l.census.total, size)
	mark := l.Append(Batch{Changes: []Change{{"more", []byte("1")}}})
	check(l.Sync(context.Background()))
	records := show(l.Read())
	check(l.Close())
	again := openOn(t, l.disk.(*memDisk))
	expect(t, "the mark", again.Head(), mark)
	expect(t, "the records", show(again.Read()), records)
}

func FuzzLog(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/format1/*")) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, data := range [][]byte{data, mend(data, int(sealOffset+sealBytes))} {
			d := newMemDisk()
			d.names[logName(1)] = &inode{data: slices.Clone(data)}
			if l, err := open(folder{d, "state"}, smallSlack, Options{}); err == nil {
				expectUsable(t, l)
			}
			d.names[noteName] = &inode{data: data}
			_, _ = folder{d, "state"}.readNote()
		}
	})
}

func FuzzStream(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/format1.stream")))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = Decode(bytes.NewReader(mend(data, len(formatLine))))
		l := openOn(t, newMemDisk())
		set(l, 1, "a", "1")
		_ = l.Follow(bytes.NewReader(mend(data, len(formatLine))))
		expectUsable(t, l)
	})
}
