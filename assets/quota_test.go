package assets

import (
	"path/filepath"
	"testing"
)

func TestAQuotaCountsWhatItsReleasesFetchAndNothingElse(t *testing.T) {
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	quota := NewQuota(250_000, func() error { return ErrQuota })
	read := func(content string) error {
		release, err := player.Open(WithQuota(t.Context(), quota), publisher.publish(tree{"a": content}.write(t)))
		check(t, err)
		_, err = release.ReadFile(t.Context(), "a", 1<<20)
		return err
	}
	for _, seed := range []byte{1, 2, 1, 2} {
		check(t, read(noise(seed, 100_000)))
	}
	mustBe(t, read(noise(3, 100_000)), ErrQuota)
	if left := quota.Left(); left < 49_500 || left >= 50_000 {
		t.Errorf("%d bytes are left after two files and three folders", left)
	}
	check(t, read("a small one"))
}

func TestAFewBlocksCannotFillTheDiskThroughExtract(t *testing.T) {
	f := forge{newMesh().node(t)}
	bomb := f.dir(named("bomb", f.file("", 8000, f.raw(noise(1, 1<<20)), 1<<20)))
	release, err := f.Open(WithQuota(t.Context(), NewQuota(1<<30, func() error { return ErrQuota })), bomb.Cid)
	check(t, err)
	base := t.TempDir()
	_, _, err = release.Extract(t.Context(), "", filepath.Join(base, "out"), nil)
	mustBe(t, err, ErrQuota)
	readTree(t, base).mustEqual(t, nil)
}

func TestFilesThatClaimToBeSmallCountAsTheyAre(t *testing.T) {
	m := newMesh()
	f := forge{m.node(t)}
	root := f.dir(named("a", sized(1, f.raw(noise(1, 1<<20)))), named("b", sized(1, f.raw(noise(2, 1<<20))))).Cid
	m.provide(root, f.host)
	release, err := m.node(t).Open(WithQuota(t.Context(), NewQuota(100_000, func() error { return ErrQuota })), root)
	check(t, err)
	_, err = release.ReadFile(t.Context(), "a", 10)
	mustBe(t, err, errWrongSize)
	_, err = release.ReadFile(t.Context(), "b", 10)
	mustBe(t, err, ErrQuota)
}
