package home

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	meshFile = "mesh.json"
	// MeshKeySize is libp2p's.
	MeshKeySize = 32
	// swarmKeyKind and swarmKeyVersion make up the first line of Kubo's swarm.key.
	swarmKeyKind, swarmKeyVersion = "/key/swarm/psk/", "1.0.0/"
	// maxSwarmKey is many times the three lines, in UTF-16.
	maxSwarmKey = 4 << 10
)

// closedMesh is there while the home belongs to a closed mesh.
type closedMesh struct {
	versioned
	Key []byte `json:"key"`
}

// MeshKey reads the key of a home, running or not. It is nil for an open mesh.
func MeshKey(dir string) ([]byte, error) {
	var mesh closedMesh
	path := filepath.Join(dir, meshFile)
	err := read(path, &mesh)
	if err == nil && len(mesh.Key) != MeshKeySize {
		err = damaged(path, errors.New("it has no key"))
	}
	if d, is := errors.AsType[damage](err); is {
		return nil, d.advise("give the home its key again with `paranode key forget-mesh --mesh-key FILE`")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return mesh.Key, nil
}

// SaveMeshKey replaces what MeshKey reads.
func (h *Home) SaveMeshKey(key []byte) error {
	path := filepath.Join(h.dir, meshFile)
	if key != nil {
		return write(path, &closedMesh{Key: key}, true)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// NewSwarmKey makes a mesh key, and writes it in the format of Kubo's swarm.key.
func NewSwarmKey(path string, replace bool) ([]byte, error) {
	key := make([]byte, MeshKeySize)
	_, _ = rand.Read(key) // it never fails
	return key, Export(path, replace, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s%s\n/base16/\n%x\n", swarmKeyKind, swarmKeyVersion, key)
		return err
	})
}

// ReadSwarmKey reads such a file.
func ReadSwarmKey(path string) ([]byte, error) {
	file, _, err := OpenImport(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSwarmKey))
	if err != nil {
		return nil, err
	}
	key, err := parseSwarmKey(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a mesh key: %w: give a file that `paranode key mesh` wrote, or Kubo's swarm.key", path, err)
	}
	return key, nil
}

// parseSwarmKey is not libp2p's decoder, which cuts a long key short, and quotes the file
// in its errors.
func parseSwarmKey(data []byte) (key []byte, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	words := strings.Fields(string(data))
	switch {
	case len(words) == 0 || !strings.HasPrefix(words[0], swarmKeyKind):
		return nil, errors.New("it does not begin with " + swarmKeyKind + swarmKeyVersion)
	case words[0] != swarmKeyKind+swarmKeyVersion:
		return nil, fmt.Errorf("it has version %.12q, and this paranode reads only %s", words[0][len(swarmKeyKind):], swarmKeyVersion)
	case len(words) < 3:
		return nil, errors.New("it is cut short")
	}
	switch digits := strings.Join(words[2:], ""); words[1] {
	case "/base16/":
		key, err = hex.DecodeString(digits)
	case "/base64/":
		key, err = base64.StdEncoding.DecodeString(digits)
	case "/bin/":
		_, key, _ = bytes.Cut(data, []byte("/bin/\n"))
	default:
		return nil, errors.New("its second line is not /base16/, /base64/ or /bin/")
	}
	if err != nil || len(key) != MeshKeySize {
		return nil, fmt.Errorf("its third line is not %d bytes in %s", MeshKeySize, strings.Trim(words[1], "/"))
	}
	return key, nil
}
