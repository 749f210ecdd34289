package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/tour"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/examples/plaza"
	"paranode/node"
	"paranode/testnet"
)

const (
	demoPicture = "paranode-demo.png"
	// tourPatience is many times the tour's length, for a busy machine.
	tourPatience = time.Minute
)

func (a *app) demoCommand() *cobra.Command {
	var show showing
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play the built-in world over a mesh on this machine",
		Long: `Starts three nodes on loopback, publishes the built-in world on one and plays it
from another, which knows only the third. It needs no set-up and keeps nothing.

With no display it walks a short tour and saves a picture as ` + demoPicture + `.`,
		Example: "  paranode demo\n  paranode demo --headless --screenshot plaza.png",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			began := time.Now()
			d, err := a.startDemo(ctx)
			if err != nil {
				return err
			}
			return errors.Join(a.showDemo(ctx, d.session, &show, began), d.close())
		}),
	}
	show.addFlags(cmd)
	return cmd
}

// demo is the built-in world, played over a mesh.
type demo struct {
	mesh    *testnet.Mesh
	session *node.Session
}

func (a *app) startDemo(ctx context.Context) (_ *demo, err error) {
	d := &demo{}
	if d.mesh, err = testnet.Start(ctx, 1); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.close())
		}
	}()
	host, err := d.mesh.Add(ctx, a.nodeConfig(""))
	if err != nil {
		return nil, err
	}
	published, err := publishBuiltIn(ctx, host)
	if err != nil {
		return nil, err
	}
	player, err := d.mesh.Add(ctx, a.nodeConfig(""))
	if err != nil {
		return nil, err
	}
	a.out.Say("Node %s published the plaza as\n  para://%s\nNode %s is joining it by that name.", host.ID(), published.Name, player.ID())
	d.session, err = player.Play(ctx, published.Name, node.PlayOptions{Print: func(line string) { a.out.Say("%s", line) }})
	return d, err
}

func publishBuiltIn(ctx context.Context, host *node.Node) (node.Publication, error) {
	dir, err := os.MkdirTemp("", "paranode-plaza-")
	if err != nil {
		return node.Publication{}, err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, plaza.Files); err != nil {
		return node.Publication{}, err
	}
	return host.Publish(ctx, dir, node.PublishOptions{})
}

func (d *demo) close() error {
	if d.session != nil {
		d.session.Close()
	}
	return d.mesh.Close()
}

func (a *app) showDemo(ctx context.Context, session *node.Session, show *showing, began time.Time) error {
	playing, cancel := show.limit(ctx)
	defer cancel()
	why := "No window was asked for"
	if !show.headless {
		why = "There is no display"
		if viewer.Available() {
			err := show.window(playing, session, func() { a.out.Say("First frame after %.2f s.", time.Since(began).Seconds()) })
			if err == nil {
				return show.saveLastView(ctx, session)
			}
			if !errors.Is(err, viewer.ErrNoDisplay) {
				return err
			}
			a.out.Fail(err)
		}
	}
	a.out.Say("%s, so the player walks a short tour.", why)
	touring, cancel := context.WithTimeout(playing, tourPatience)
	defer cancel()
	if err := tour.Walk(touring, session); err != nil && playing.Err() == nil {
		return fmt.Errorf("the tour did not finish: %w", err)
	}
	if show.length > 0 {
		<-playing.Done()
	}
	return a.saveDemoPicture(ctx, session, show)
}

func (a *app) saveDemoPicture(ctx context.Context, session *node.Session, show *showing) error {
	places := []string{show.path}
	if show.path == "" {
		// The current folder may be read-only.
		places = []string{demoPicture, filepath.Join(os.TempDir(), demoPicture)}
	}
	var err error
	for _, show.path = range places {
		if err = show.saveLastView(ctx, session); err == nil {
			a.out.Report(struct {
				Screenshot string `json:"screenshot"`
			}{show.path}, "Saved a picture as "+show.path)
			break
		}
	}
	return err
}
