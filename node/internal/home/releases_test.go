package home

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
)

func releasesFixture() []byte {
	return must(os.ReadFile((&Home{dir: "testdata/releases-v1"}).releasesPath("world")))
}

// homeWithHistory has text as the history of "world".
func homeWithHistory(t *testing.T, text string) *Home {
	h := &Home{dir: t.TempDir()}
	if err := h.SaveReleases("world", nil); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(h.releasesPath("world"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return h
}

func TestTheFirstFormatOfAHistoryIsReadAndWritten(t *testing.T) {
	root, noon := cid.MustParse("bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"), time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	want := Releases{{1, root, noon, 1200, 0, true}, {3, root, noon.Add(time.Hour), 1200, 1, false}}
	h := homeWithHistory(t, string(releasesFixture()))
	if got := must(h.Releases("world")); !slices.Equal(got, want) {
		t.Errorf("read %v", got)
	}
	if err := h.SaveReleases("other", want); err != nil {
		t.Fatal(err)
	}
	if got := must(os.ReadFile(h.releasesPath("other"))); !slices.Equal(got, releasesFixture()) {
		t.Errorf("wrote %s", got)
	}
	for change, want := range map[[2]string]string{
		{`"format": 1`, `"format": 2`}: "format 2, which is newer",
		{`"seq": 3`, `"seq": 1`}:       "entry 2",
		{`"bafy`, `"`}:                 "damaged",
	} {
		_, err := homeWithHistory(t, strings.Replace(string(releasesFixture()), change[0], change[1], 1)).Releases("world")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", change[1], err)
		}
	}
}

func TestAHistoryIsBoundedAndSavesDisplaceFewReleases(t *testing.T) {
	var all Releases
	root := func(seq uint64) cid.Cid {
		return must(cid.V1Builder{Codec: cid.Raw, MhType: 0x12}.Sum([]byte(strconv.FormatUint(seq, 10))))
	}
	for seq := uint64(1); seq <= 1000; seq++ {
		all = all.With(Release{Seq: seq, Root: root(seq), Save: seq > 300})
	}
	if first := all[0].Seq; len(all) != maxReleases || first != 301-(maxReleases-maxSaves) || len(all.With(Release{Seq: 1000})) != len(all) {
		t.Errorf("%d are listed, from %d", len(all), first)
	}
	if kept := all.Kept(); len(kept) != maxSaves+keptReleases || !kept[root(1000)] || !kept[root(301-keptReleases)] {
		t.Errorf("%d are kept", len(kept))
	}
}

func FuzzReleases(f *testing.F) {
	f.Add(string(releasesFixture()))
	f.Fuzz(func(t *testing.T, text string) {
		if all, err := homeWithHistory(t, text).Releases("world"); err == nil && all.Kept()[cid.Undef] {
			t.Errorf("read %v", all)
		}
	})
}
