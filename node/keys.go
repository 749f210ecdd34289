package node

import (
	"slices"
	"strings"

	"paranode/node/internal/home"
)

// Key describes the key of a name that a home can publish.
type Key struct {
	Name string `json:"name"`
	// Label is the name in the manifest of the folders that are published under it.
	Label string `json:"label"`
	// Seq is the highest sequence number that is known to have been used.
	Seq uint64 `json:"seq"`
	// Folder is where it was last published from, if it has been from this home.
	Folder string `json:"folder,omitempty"`
}

// Keys lists those of the names that the home can publish, by label.
func (n *Node) Keys() []Key {
	keys := []Key{}
	for _, key := range n.allKeys() {
		keys = append(keys, n.describeKey(key))
	}
	slices.SortFunc(keys, func(a, b Key) int { return strings.Compare(a.Label, b.Label) })
	return keys
}

// MakeKey gives the key with a label, and makes it if the home has none. So the names of
// worlds that import each other can be known before any of them is published.
func (n *Node) MakeKey(label string) (Key, error) {
	n.publishing.Lock()
	defer n.publishing.Unlock()
	key, found := n.findKey(func(k home.Key) bool { return k.Label == label })
	if !found {
		var err error
		if key, err = home.NewKey(label); err == nil {
			err = n.saveKey(key)
		}
		if err != nil {
			return Key{}, err
		}
	}
	return n.describeKey(key), nil
}

func (n *Node) allKeys() []home.Key {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.keys)
}

func (n *Node) describeKey(key home.Key) Key {
	known, _ := n.catalog.Get(key.Name.String())
	return Key{Name: key.Name.String(), Label: key.Label, Seq: max(key.Seq, known.Record.Seq), Folder: key.Folder}
}

// linkFor gives the name of the key with a label, or else takes the text for a link.
func (n *Node) linkFor(text string) string {
	if key, found := n.findKey(func(k home.Key) bool { return k.Label == text }); found {
		return key.Name.String()
	}
	return text
}

func (n *Node) saveKey(key home.Key) error {
	if err := n.home.SaveKey(key); err != nil {
		return err
	}
	if key.Shared {
		n.catalog.Share(key.Name)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.keys = append(slices.DeleteFunc(n.keys, func(k home.Key) bool { return k.Name == key.Name }), key)
	return nil
}
