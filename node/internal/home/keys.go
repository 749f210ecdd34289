package home

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/libp2p/go-libp2p/core/crypto"

	"paranode/dht"
)

type keyFile struct {
	versioned
	// Key is a private key in libp2p's encoding.
	Key    []byte `json:"key"`
	Label  string `json:"label,omitempty"`
	Folder string `json:"folder,omitempty"`
	Seq    uint64 `json:"seq,omitempty"`
	Shared bool   `json:"shared,omitempty"`
}

func fileOf(key Key) (keyFile, error) {
	encoded, err := crypto.MarshalPrivateKey(key.Private)
	return keyFile{Key: encoded, Label: key.Label, Folder: key.Folder, Seq: key.Seq, Shared: key.Shared}, err
}

func (f keyFile) parse() (key Key, err error) {
	key = Key{Label: f.Label, Folder: f.Folder, Seq: f.Seq, Shared: f.Shared}
	if key.Private, err = crypto.UnmarshalPrivateKey(f.Key); err != nil {
		return Key{}, err
	}
	if key.Name, err = dht.NameOf(key.Private.GetPublic()); err != nil {
		return Key{}, err
	}
	// A key holds its public half, so one wrong bit would make all its signatures false.
	raw, err := key.Private.Raw()
	if err == nil && !bytes.Equal(ed25519.NewKeyFromSeed(raw[:ed25519.SeedSize]), raw) {
		err = errors.New("the halves of its key do not match")
	}
	return key, err
}

// NodeKey gives the key behind the node's peer ID, and makes it the first time.
func (h *Home) NodeKey() (crypto.PrivKey, error) {
	path := filepath.Join(h.dir, nodeFile)
	var file keyFile
	err := read(path, &file)
	if errors.Is(err, fs.ErrNotExist) {
		key, err := NewKey("")
		if err != nil {
			return nil, err
		}
		return key.Private, saveKey(path, key)
	}
	if err != nil {
		return nil, err
	}
	key, err := file.parse()
	if err != nil {
		return nil, damaged(path, err)
	}
	return key.Private, nil
}

// Key is the key of a namespace that this home publishes.
type Key struct {
	Private crypto.PrivKey
	Name    dht.Name
	// Label is the manifest's name, and Folder where it was last published from, if
	// it has been from this home.
	Label, Folder string
	// Seq is the highest sequence number that may have been signed.
	Seq uint64
	// Shared says that it has been exported or imported, so others may sign with it.
	Shared bool
}

// NewKey makes a key that is not saved yet.
func NewKey(label string) (Key, error) {
	private, public, err := crypto.GenerateEd25519Key(nil)
	if err != nil {
		return Key{}, err
	}
	name, err := dht.NameOf(public)
	return Key{Private: private, Name: name, Label: label}, err
}

// Keys reads the keys of all the namespaces that this home publishes.
func (h *Home) Keys() (keys []Key, err error) {
	// None is spared: without its key, a world would be published under a new link.
	err = readAll(filepath.Join(h.dir, keysDir), nil, func(_ string, file *keyFile) error {
		key, err := file.parse()
		keys = append(keys, key)
		return err
	})
	return keys, err
}

// SaveKey saves a namespace's key durably.
func (h *Home) SaveKey(key Key) error {
	return saveKey(filepath.Join(h.dir, keysDir, key.Name.String()+".json"), key)
}

func saveKey(path string, key Key) error {
	file, err := fileOf(key)
	if err != nil {
		return err
	}
	return write(path, &file, true)
}
