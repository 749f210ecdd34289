package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"paranode/dht"
)

const (
	// maxKeyFile is far above a key and the largest record.
	maxKeyFile = 1 << 20
	// maxSeq leaves room to count on.
	maxSeq = 1 << 62
)

var (
	errExists = errors.New("it exists already: choose another name, or use --force to replace it")
	errNoFile = errors.New("it is not a plain file")
)

// Export writes a file outside the home, whole or not at all, that only its owner can read.
func Export(path string, replace bool, fill func(io.Writer) error) error {
	place := placeNew
	if replace {
		place = os.Rename
	}
	var err error
	switch info, _ := os.Lstat(path); {
	case info != nil && !info.Mode().IsRegular():
		err = errNoFile
	case info != nil && !replace:
		err = errExists
	default:
		err = save(path, true, fill, place)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// placeNew replaces nothing, even if another process has made the file meanwhile.
func placeNew(from, to string) error {
	err := os.Link(from, to)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist) || exists(to):
		return errExists
	}
	return os.Rename(from, to) // FAT has no links
}

// OpenImport opens a file outside the home. It refuses a pipe, for which it would wait.
func OpenImport(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errNoFile
	}
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("cannot read %s: %w", path, withoutPath(err))
	}
	return file, info.Size(), nil
}

// exportedKey is a superset of the home's own file, so a backup of that can be imported.
type exportedKey struct {
	// Name is for a person.
	Name string `json:"name"`
	keyFile
	Record []byte `json:"record,omitempty"`
}

// ExportKey writes a key and its newest record, which may be zero.
func ExportKey(path string, replace bool, key Key, record dht.Record) error {
	file, err := fileOf(Key{Private: key.Private, Label: key.Label, Seq: max(key.Seq, record.Seq)})
	if err != nil {
		return err
	}
	return Export(path, replace, encoder(&exportedKey{key.Name.String(), file, record.Bytes()}))
}

// ImportKey reads and verifies what ExportKey wrote.
func ImportKey(path string) (Key, dht.Record, error) {
	file, _, err := OpenImport(path)
	if err != nil {
		return Key{}, dht.Record{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return Key{}, dht.Record{}, err
	}
	key, record, err := parseExportedKey(path, data)
	if d, is := errors.AsType[damage](err); is {
		err = fmt.Errorf("%s is damaged, or is not a key: %w: give a file that `paranode key export` wrote", path, d.cause)
	}
	return key, record, err
}

func parseExportedKey(path string, data []byte) (key Key, record dht.Record, err error) {
	var file exportedKey
	if err := decode(path, data, &file); err != nil {
		return Key{}, record, err
	}
	if key, err = file.parse(); err == nil && file.Record != nil {
		if record, err = dht.ParseRecord(key.Name, file.Record); errors.Is(err, dht.ErrExpired) {
			err = nil // its number still counts
		}
	}
	key.Folder, key.Shared, key.Seq = "", true, max(key.Seq, record.Seq)
	switch {
	case err != nil:
	case key.Label == "":
		err = errors.New("it has no label, so it may be a node's own key, which is not a name's")
	case file.Name != "" && file.Name != key.Name.String():
		err = errors.New("its key is not that of its name")
	case key.Seq > maxSeq:
		err = errors.New("its sequence number is too high")
	}
	if err != nil {
		return Key{}, dht.Record{}, damaged(path, err)
	}
	return key, record, nil
}
