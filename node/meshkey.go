package node

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"paranode/node/internal/home"
)

// MeshKey is the secret of 32 bytes that the nodes of a closed mesh share. Nil stands
// for an open mesh.
type MeshKey []byte

// NewMeshKey makes a key, and writes it to a file that only its owner can read, in the
// format of Kubo's swarm.key.
func NewMeshKey(path string, replace bool) (MeshKey, error) { return home.NewSwarmKey(path, replace) }

// ReadMeshKey reads such a file.
func ReadMeshKey(path string) (MeshKey, error) { return home.ReadSwarmKey(path) }

// HomeMeshKey gives the key that a home remembers, whether or not a node runs there.
func HomeMeshKey(dir string) (MeshKey, error) { return home.MeshKey(dir) }

// SetHomeMeshKey moves a stopped home, with all its worlds, to the mesh of that key, or
// with nil to the open one.
func SetHomeMeshKey(dir string, key MeshKey) error {
	if err := key.check(); err != nil {
		return err
	}
	h, err := home.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(h.SaveMeshKey(key), h.Close())
}

// String is a fingerprint, which tells keys apart and does not give them away. It is
// empty for nil.
func (k MeshKey) String() string {
	if k == nil {
		return ""
	}
	sum := sha256.Sum256(append([]byte("paranode mesh key\n"), k...))
	return hex.EncodeToString(sum[:6])
}

func (k MeshKey) check() error {
	if k != nil && len(k) != home.MeshKeySize {
		return fmt.Errorf("cannot use the mesh key: it has %d bytes and not %d: read it with ReadMeshKey", len(k), home.MeshKeySize)
	}
	return nil
}

// chooseMesh settles which mesh the node is in, before anything listens.
func (n *Node) chooseMesh() error {
	kept, err := HomeMeshKey(n.home.Dir())
	if err = errors.Join(err, n.cfg.MeshKey.check()); err != nil {
		return err
	}
	if n.cfg.MeshKey == nil {
		n.cfg.MeshKey = kept
	}
	switch key := n.cfg.MeshKey; {
	case len(n.cfg.IPFSBootstrap) > 0 && !n.cfg.IPFS:
		return errors.New("cannot use --ipfs-bootstrap: IPFS is off: give --ipfs too")
	case key == nil:
		return nil
	case kept != nil && !bytes.Equal(key, kept):
		return fmt.Errorf("cannot join the mesh of key %s: the home %s is in that of key %s: choose another with --home, or move it and its worlds with `paranode key forget-mesh --mesh-key FILE`",
			key, n.home.Dir(), kept)
	case n.cfg.IPFS && kept != nil:
		return fmt.Errorf("cannot use --ipfs: the home %s is in a closed mesh: choose another with --home, or make it and its worlds public with `paranode key forget-mesh`", n.home.Dir())
	case n.cfg.IPFS:
		return errors.New("cannot use --ipfs: a closed mesh talks to no node without its key: leave out --ipfs or --mesh-key")
	case n.cfg.Network != nil:
		return errors.New("cannot use a mesh key: it needs TCP, and a given Network carries only QUIC: use Local")
	case kept != nil:
		return nil
	}
	if n.cfg.Home != "" {
		n.log.Warn(fmt.Sprintf("the home %s is now in the closed mesh of key %s, and stays there until `paranode key forget-mesh`", n.home.Dir(), n.cfg.MeshKey))
	}
	return n.home.SaveMeshKey(n.cfg.MeshKey)
}
