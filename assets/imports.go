package assets

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"
)

const (
	importsDir = "imports"
	// importsLine needs a new number if the profile changes, as well as if the format does.
	importsLine = "paranode imports 1\n"
)

// imports keeps a list for each folder of what its files held when they were last read.
// A list that is lost, damaged or of another version only has them read again, so no
// failure is reported and nothing is synced. docs/storage.md has the format.
type imports struct {
	mu  sync.Mutex
	dir string
}

// fileVersion is the digest of a file's stamp and its path on disk.
type fileVersion [sha256.Size]byte

func versionOf(file *node) fileVersion {
	s, data := file.stamp, make([]byte, 0, 256)
	for _, n := range []uint64{uint64(s.size), uint64(s.modified), uint64(s.changed), s.identity} {
		data = binary.LittleEndian.AppendUint64(data, n)
	}
	return sha256.Sum256(append(data, file.real...))
}

// imported is one folder's list.
type imported map[fileVersion]ipld.Link

func (m *imports) path(folder string) string {
	name := sha256.Sum256([]byte(folder))
	return filepath.Join(m.dir, fmt.Sprintf("%x", name[:16]))
}

func (m *imports) load(folder string) imported {
	m.mu.Lock()
	data, _ := os.ReadFile(m.path(folder))
	m.mu.Unlock()
	return decodeImported(data)
}

func (m *imports) save(folder string, list imported) {
	data := list.encode()
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = os.Mkdir(m.dir, 0o700)
	// Some file systems flush a file that is written over, and not a new one.
	if os.Remove(m.path(folder)) != nil {
		m.makeRoom()
	}
	_ = os.WriteFile(m.path(folder), data, 0o600)
}

// makeRoom removes the oldest lists, so that one more is within the limit.
func (m *imports) makeRoom() {
	entries, _ := os.ReadDir(m.dir)
	var lists []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			lists = append(lists, info)
		}
	}
	slices.SortFunc(lists, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range lists[min(len(lists), maxImportLists-1):] {
		_ = os.Remove(filepath.Join(m.dir, old.Name()))
	}
}

func (m *imports) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = os.RemoveAll(m.dir)
}

func (list imported) encode() []byte {
	data := []byte(importsLine)
	for version, link := range list {
		data = binary.LittleEndian.AppendUint64(append(data, version[:]...), link.Size)
		data = append(data, link.Cid.KeyString()...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// decodeImported gives nothing unless all is sound.
func decodeImported(data []byte) imported {
	const sizeAt, cidAt = sha256.Size, sha256.Size + 8
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	entries, ok := bytes.CutPrefix(data[:end], []byte(importsLine))
	if !ok {
		return nil
	}
	list := make(imported, len(entries)/(cidAt+sha256.Size))
	for len(entries) > 0 {
		length, c, err := cid.CidFromBytes(entries[min(cidAt, len(entries)):])
		if err != nil {
			return nil
		}
		list[fileVersion(entries)] = ipld.Link{Size: binary.LittleEndian.Uint64(entries[sizeAt:]), Cid: c}
		entries = entries[cidAt+length:]
	}
	return list
}
