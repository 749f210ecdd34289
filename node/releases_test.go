package node_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paranode/node"
)

// expectHistory takes each release as its number, the first with its files, and its RollbackOf.
func (p *peer) expectHistory(world string, want ...string) []node.Release {
	p.t.Helper()
	all, err := p.Releases(world)
	var got []string
	for i, r := range all {
		first := slices.IndexFunc(all, func(other node.Release) bool { return other.Release == r.Release })
		got = append(got, fmt.Sprint(r.Seq, all[first].Seq, r.RollbackOf))
		if r.Current != (i == len(all)-1) || !r.Kept {
			p.t.Errorf("got %+v", r)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		p.t.Fatalf("the history is %q, %v; want %q", got, err, want)
	}
	return all
}

func TestRollbackPublishesAnEarlierReleaseAgainEvenAfterGC(t *testing.T) {
	m := newMesh(t)
	author, reader, dir := m.add(), m.add(), folder(t, counterWorld)
	first := author.publish(dir)
	_, err := author.Rollback(t.Context(), dir, "")
	expectError(t, err, "no earlier release")
	for _, note := range []string{"second", "third", "third"} {
		write(t, dir, "-- note.txt --\n"+note)
		author.publish(dir)
	}
	author.stop()
	author = m.addAt(author.home)
	must(author.GC(t.Context(), node.GCOptions{All: true}))

	for _, c := range [][3]string{{dir, "", "second"}, {"lobby", "1", "first"}, {first.Link, "", "second"}, {first.Name, first.Release, "first"}} {
		must(author.Rollback(t.Context(), c[0], c[1]))
		reader.expectNote(first.Name, c[2])
	}
	all := author.expectHistory(dir, "1 1 0", "2 2 0", "3 3 0", "4 3 0", "5 2 2", "6 1 1", "7 2 5", "8 1 6")
	if all[1].Size != all[0].Size+1 || all[0].Time.IsZero() {
		t.Errorf("got %+v", all)
	}
	for to, want := range map[string]string{"1": "are the current ones", "9": `no release "9"`, "0": `no release "0"`} {
		_, err := author.Rollback(t.Context(), dir, to)
		expectError(t, err, want)
	}
	_, err = reader.Releases(first.Name)
	expectError(t, err, "has not published")
}

func TestAHistoryThatMissedAReleaseOrIsDamagedStopsNoPublishing(t *testing.T) {
	author, dir := newMesh(t).add(), folder(t, counterWorld)
	file := filepath.Join(author.home, "releases", author.publish(dir).Name+".json")
	if err := os.WriteFile(file, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "-- note.txt --\nsecond")
	author.publish(dir)
	_, err := author.Releases(dir)
	expectError(t, err, file, "damaged")

	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	author.expectHistory(dir, "2 2 0")
	write(t, dir, "-- note.txt --\nthird")
	author.publish(dir)
	author.expectNote(must(author.Rollback(t.Context(), dir, "")).Name, "second")
}
