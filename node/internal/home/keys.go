package home

import (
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
	key, err := crypto.UnmarshalPrivateKey(file.Key)
	if err != nil {
		return nil, damaged(path, err)
	}
	return key, nil
}

// Key is the key of a namespace that this home publishes.
type Key struct {
	Private crypto.PrivKey
	Name    dht.Name
	// Label is the manifest's name, and Folder where it was last published from.
	Label, Folder string
	// Seq is the highest sequence number that may have been signed.
	Seq uint64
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
	err = readAll(filepath.Join(h.dir, keysDir), func(_ string, file *keyFile) (err error) {
		key := Key{Label: file.Label, Folder: file.Folder, Seq: file.Seq}
		if key.Private, err = crypto.UnmarshalPrivateKey(file.Key); err != nil {
			return err
		}
		key.Name, err = dht.NameOf(key.Private.GetPublic())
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
	encoded, err := crypto.MarshalPrivateKey(key.Private)
	if err != nil {
		return err
	}
	return write(path, &keyFile{Key: encoded, Label: key.Label, Folder: key.Folder, Seq: key.Seq}, true)
}
