package home

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func scribble(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestWhatAKillLeftHalfSavedIsRemoved(t *testing.T) {
	dir := t.TempDir()
	for _, sub := range []string{".", keysDir, namespacesDir, releasesDir, storesDir} {
		scribble(t, filepath.Join(dir, sub, savingPrefix+"123"), "{")
	}
	h := open(t, dir)
	for _, pattern := range []string{savingPrefix + "*", "*/" + savingPrefix + "*"} {
		if left := must(filepath.Glob(filepath.Join(h.dir, pattern))); left != nil {
			t.Errorf("%v is left", left)
		}
	}
}

func TestADamagedNamespaceOrPeersFileIsKeptAndDoneWithout(t *testing.T) {
	h := open(t, fixture)
	path, peers := filepath.Join(h.dir, namespacesDir, release+".json"), filepath.Join(h.dir, peersFile)
	for _, aside := range []string{".damaged", ".2.damaged"} {
		scribble(t, path, aside)
		scribble(t, peers, aside)
		rest, notices := must(h.Namespaces()), h.Damaged()
		if len(rest) != 1 || len(notices) != 1 || !strings.Contains(notices[0].Error(), path+" is damaged") {
			t.Fatalf("got %v and %v", rest, notices)
		}
		if _, err := h.Peers(); err == nil || !strings.Contains(err.Error(), peers+" is damaged") {
			t.Errorf("got %v", err)
		}
		expectFile(t, path, aside)
		if err := errors.Join(h.SaveNamespace(Namespace{ID: release}), h.SavePeers(Peers{})); err != nil || h.Damaged() != nil {
			t.Fatal(err, h.Damaged())
		}
		expectFile(t, path+aside, aside)
		expectFile(t, peers+aside, aside)
	}
	scribble(t, path, `{"format": 2}`)
	if _, err := h.Namespaces(); err == nil || !strings.Contains(err.Error(), "format 2, which is newer") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestNewerPeersAndIgnoredPlayersAreRefusedAndLeftAlone(t *testing.T) {
	const newer = `{"format": 2}`
	h := open(t, "")
	for _, name := range []string{peersFile, ignoredFile, controlFile} {
		scribble(t, filepath.Join(h.dir, name), newer)
	}
	_, peers := h.Peers()
	_, ignored := h.Ignore(Ignored{Peer: "ann"})
	_, control := ReadControl(h.dir)
	if err := h.SavePeers(Peers{Port: 1}); err != nil {
		t.Error(err)
	}
	for name, err := range map[string]error{peersFile: peers, ignoredFile: ignored, controlFile: control} {
		if err == nil || !strings.Contains(err.Error(), name+" has format 2, which is newer") {
			t.Errorf("%s gave %v", name, err)
		}
		expectFile(t, filepath.Join(h.dir, name), newer)
	}
}

func TestADamagedKeyIsNeverDoneWithout(t *testing.T) {
	h := open(t, fixture)
	path := filepath.Join(h.dir, keysDir, testKey("lobby").Name.String()+".json")
	file := must(fileOf(testKey("lobby")))
	file.Key[10] ^= 1
	if err := write(path, &file, false); err != nil {
		t.Fatal(err)
	}
	if _, err := h.Keys(); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestTheControlFileOfFormat1Opens(t *testing.T) {
	if c := must(ReadControl("testdata/control-v1")); c.URL != "http://127.0.0.1:4000" || c.Token != "example" {
		t.Errorf("got %+v", c)
	}
}
