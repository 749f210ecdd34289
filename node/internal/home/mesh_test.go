package home

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/libp2p/go-libp2p/core/pnet"
	"golang.org/x/text/encoding/unicode"
)

const sampleDigits = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"

func TestTheFirstFormatOfAClosedHomeIsRead(t *testing.T) {
	if got := must(MeshKey("testdata/mesh-v1")); hex.EncodeToString(got) != sampleDigits {
		t.Errorf("read %x", got)
	}
}

func TestADamagedMeshFileDoesNotOpenTheHome(t *testing.T) {
	for text, want := range map[string]string{
		"": "is damaged", `{"format": 1}`: "it has no key", `{"format": 1, "key": "AAAA"}`: "forget-mesh", `{"format": 2}`: "upgrade paranode",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, meshFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := MeshKey(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestKuboCanReadANewMeshKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "swarm.key")
	made := must(NewSwarmKey(path, false))
	if got := must(pnet.DecodeV1PSK(bytes.NewReader(must(os.ReadFile(path))))); !bytes.Equal(got, made) {
		t.Errorf("made %x, and libp2p reads %x", made, got)
	}
	if bytes.Equal(made, must(NewSwarmKey(path, true))) {
		t.Error("two keys are the same")
	}
}

func TestAMeshKeyIsReadHoweverItWasSaved(t *testing.T) {
	plain, key := string(must(os.ReadFile("testdata/swarm.key"))), must(hex.DecodeString(sampleDigits))
	high := bytes.Repeat([]byte{0xfe, '\n'}, 16)
	for text, want := range map[string][]byte{
		plain: key,
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"):                                   key,
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)): key,
		"\n" + strings.TrimSpace(strings.ReplaceAll(plain, "\n", " \n\n")):                   key,
		strings.Replace(plain, sampleDigits, strings.ToUpper(sampleDigits), 1):               key,
		"/key/swarm/psk/1.0.0/\n/base64/\n" + base64.StdEncoding.EncodeToString(key):         key,
		"/key/swarm/psk/1.0.0/\n/bin/\n" + string(high):                                      high,
	} {
		if got, err := parseSwarmKey([]byte(text)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%q: got %x, %v", text, got, err)
		}
	}
}

func TestAFaultyMeshKeyIsRefusedAndNotQuoted(t *testing.T) {
	const head = "/key/swarm/psk/1.0.0/\n/base16/\n"
	for text, want := range map[string]string{
		"":                            "does not begin with",
		sampleDigits:                  "does not begin with",
		head:                          "cut short",
		head + sampleDigits[2:]:       "not 32 bytes",
		head + sampleDigits + "00":    "not 32 bytes",
		head + "x" + sampleDigits[1:]: "not 32 bytes",
		strings.Replace(head, "16", "32", 1) + sampleDigits:   "second line",
		strings.Replace(head, "1.0", "2.0", 1) + sampleDigits: `version "2.0.0/"`,
	} {
		if _, err := parseSwarmKey([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), sampleDigits[4:12]) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzSwarmKey(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/swarm.key")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := parseSwarmKey(data); err == nil && len(key) != MeshKeySize {
			t.Errorf("read %x", key)
		}
	})
}
