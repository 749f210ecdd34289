package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
)

// meshFlags say which networks a node is in.
type meshFlags struct {
	key           meshKeyFile
	ipfs          bool
	ipfsBootstrap multiaddrs
}

func (m *meshFlags) addTo(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Var(&m.key, "mesh-key", "`FILE` with the key of a closed mesh, which the home then remembers")
	flags.BoolVar(&m.ipfs, "ipfs", false, "also use the public IPFS network, which makes this node and its worlds public")
	flags.Var(&m.ipfsBootstrap, "ipfs-bootstrap", "`MULTIADDR` through which --ipfs enters, in place of the standard peers (repeatable)")
}

func (m *meshFlags) apply(cfg node.Config) node.Config {
	cfg.MeshKey, cfg.IPFS, cfg.IPFSBootstrap = m.key.key, m.ipfs, m.ipfsBootstrap
	return cfg
}

// meshKeyFile is a flag for a key's file.
type meshKeyFile struct {
	path string
	key  node.MeshKey
}

func (f *meshKeyFile) Type() string   { return "file" }
func (f *meshKeyFile) String() string { return f.path }

func (f *meshKeyFile) Set(path string) (err error) {
	f.path = path
	f.key, err = node.ReadMeshKey(path)
	return err
}

// checkRunningMesh keeps a job that is meant for one mesh from a node that runs in another.
func (a *app) checkRunningMesh(ctx context.Context, home string) error {
	if wanted := a.mesh.key.key; wanted != nil {
		kept, err := node.HomeMeshKey(home)
		if err != nil {
			return err
		}
		if !bytes.Equal(kept, wanted) {
			return fmt.Errorf("cannot use the mesh key %s: the node that runs in %s does not have it: stop that node, or choose another home with --home", a.mesh.key.path, home)
		}
	}
	if a.mesh.ipfs {
		if status, err := (node.Client{Home: home}).Status(ctx); err == nil && !status.IPFS {
			return fmt.Errorf("cannot use --ipfs: the node that runs in %s was started without it: stop that node, or choose another home with --home", home)
		}
	}
	return nil
}

// playerConfig is for a further player beside a busy home, in the same mesh. Each mesh
// has its own such homes, so that what they have fetched stays in it.
func (a *app) playerConfig(home string, player int) (cfg node.Config, err error) {
	if cfg = a.nodeConfig(home); cfg.MeshKey == nil {
		cfg.MeshKey, err = node.HomeMeshKey(home)
	}
	if cfg.MeshKey != nil {
		home += "-" + cfg.MeshKey.String()
	}
	cfg.Home = fmt.Sprintf("%s-player%d", home, player)
	cfg.Port, cfg.ControlPort, cfg.Announce = 0, 0, nil // those are the busy home's
	return cfg, err
}

type meshReport struct {
	Mesh string `json:"mesh"`
}

func (a *app) keyMeshCommand() *cobra.Command {
	var out outputFile
	return out.addTo(&cobra.Command{
		Use:   "mesh -o FILE",
		Short: "Make the key of a closed mesh",
		Long: `Writes a new key, in the format of Kubo's swarm.key. Nodes that are given it with
--mesh-key talk to each other and to nobody else.`,
		Example: "  paranode key mesh -o class.key\n  paranode publish my-world --mesh-key class.key",
		Args:    takes(),
		RunE: a.does(func(context.Context, []string) error {
			key, err := node.NewMeshKey(out.path, out.force)
			if err == nil {
				a.out.Report(meshReport{key.String()}, fmt.Sprintf("Wrote the mesh key %s to %s", key, out.path))
				a.out.Hint("Whoever has it can join with --mesh-key. Keep it out of worlds' folders.")
			}
			return err
		}),
	})
}

func (a *app) keyForgetMeshCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "forget-mesh",
		Short: "Take this home out of its closed mesh",
		Long: `A home remembers its mesh key. After this it serves all that it has published, pinned
or fetched to the open mesh, or with --mesh-key to the mesh of that key.
Its node must be stopped.`,
		Example: "  paranode key forget-mesh\n  paranode key forget-mesh --mesh-key new.key",
		Args:    takes(),
		RunE: a.does(func(context.Context, []string) error {
			home, _, err := a.homeDir()
			key := a.mesh.key.key
			if err == nil {
				err = node.SetHomeMeshKey(home, key)
			}
			if err != nil {
				return err
			}
			where := "the open mesh"
			if key != nil {
				where = "the closed mesh of key " + key.String()
			}
			a.out.Report(meshReport{key.String()}, fmt.Sprintf("The home %s is now in %s, and will serve its worlds there.", home, where))
			return nil
		}),
	}
}
