package home

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheFirstFormatOfIgnoredPlayersIsReadAndWritten(t *testing.T) {
	want := []Ignored{
		{"12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd", "Ёжик", false},
		{"12D3KooWMc6viLXu8bfYyTq9PcBEYj9mckWmmuP1wy4oBZmL6pdM", "Big Ben", true},
	}
	old, h := &Home{dir: "testdata/ignored-v1"}, &Home{dir: t.TempDir()}
	if got := must(old.Ignored()); !slices.Equal(got, want) {
		t.Errorf("read %v", got)
	}
	for _, player := range []Ignored{{Peer: "gone"}, {Peer: want[1].Peer}, want[0], want[1]} {
		must(h.Ignore(player))
	}
	must(h.Heed("gone"))
	if got := must(os.ReadFile(filepath.Join(h.dir, ignoredFile))); string(got) != string(must(os.ReadFile(filepath.Join(old.dir, ignoredFile)))) {
		t.Errorf("wrote %s", got)
	}
}

func TestTheListOfIgnoredPlayersIsBounded(t *testing.T) {
	h, full := &Home{dir: t.TempDir()}, ignoredList{}
	for i := range MaxIgnored {
		full.Players = append(full.Players, Ignored{Peer: strconv.Itoa(i)})
	}
	if err := write(filepath.Join(h.dir, ignoredFile), &full, false); err != nil {
		t.Fatal(err)
	}
	if _, err := h.Ignore(Ignored{Peer: "one more"}); err == nil || !strings.Contains(err.Error(), "unmute some") {
		t.Errorf("got %v", err)
	}
	if list := must(h.Ignore(Ignored{Peer: "7", Blocked: true})); len(list) != MaxIgnored {
		t.Errorf("blocking one who is muted leaves %d", len(list))
	}
}
