package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
)

const (
	firstAddr = `"addrs":\["([^"]+)"`
	// ballast is the size of a file that every world in the lab has.
	ballast = 512 << 10
)

// joinIn starts a node, and gives its most widely usable address.
func joinIn(h *netlab.Host, flags ...string) string {
	return h.Start(append([]string{"join"}, flags...)...).Await(firstAddr)
}

type labWorld struct {
	*netlab.Process
	name, link string
}

func ballastBytes() []byte {
	data := make([]byte, ballast)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
	return data
}

func labFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/lab")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "ballast.bin"), ballastBytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func publishIn(t *testing.T, h *netlab.Host, flags ...string) labWorld {
	t.Helper()
	p := h.Start(append([]string{"publish", labFolder(t)}, flags...)...)
	var published struct{ Name, Link string }
	if err := json.Unmarshal([]byte(p.Await(`^\{.*\}$`)), &published); err != nil {
		t.Fatal(err)
	}
	return labWorld{p, published.Name, published.Link}
}

// playIn returns when the player has had mail from the host.
func playIn(h *netlab.Host, link, nick string, flags ...string) *netlab.Process {
	p := h.Start(append([]string{"play", link, "--text", "--for", "1h", "--nick", nick}, flags...)...)
	p.Await(`^count \d+$`)
	return p
}

// converse has each player see and hear the other, and passes over what came before.
func converse(ann, bob *netlab.Process, words string) {
	for _, pair := range [][2]*netlab.Process{{ann, bob}, {bob, ann}} {
		speaker, listener := pair[0], pair[1]
		listener.Skip()
		listener.Prompt(listener, "look", `^-- Player: `)
		listener.Prompt(speaker, "say "+words+" "+speaker.Host().Name, `says: `+words+" "+speaker.Host().Name+`$`)
	}
}

// mailPast sends the world's host that many bytes of mail.
func mailPast(h *netlab.Host, link string, size int) {
	const piece = 32 << 10
	for ; size > 0; size -= piece {
		h.Run("send", link+"/server/counter.npl", fmt.Sprintf(`{"padding": %q}`, strings.Repeat("x", piece)), "--wait")
	}
}

func checkBallast(t *testing.T, h *netlab.Host, link string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "ballast.bin")
	h.Run("get", link+"/ballast.bin", "-o", out)
	if got, err := os.ReadFile(out); err != nil || !bytes.Equal(got, ballastBytes()) {
		t.Fatalf("got %d bytes that are not the ballast: %v", len(got), err)
	}
}
