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
			if err := show.tape.start(a); err != nil {
				return err
			}
			var mesh *testnet.Mesh
			v := startVisit(ctx, time.Duration(show.length), show.tape.of(func(ctx context.Context, options node.PlayOptions) (_ *node.Session, err error) {
				if mesh, err = testnet.Start(ctx, 1); err != nil {
					return nil, err
				}
				options.Print, options.Display = func(line string) { a.out.Say("%s", line) }, show.display()
				return a.joinDemo(ctx, mesh, options)
			}))
			err := a.showDemo(ctx, v, &show, began)
			session, _ := v.end()
			if err = show.tape.finish(err); session != nil {
				session.Close()
			}
			if mesh != nil {
				err = errors.Join(err, mesh.Close())
			}
			return err
		}),
	}
	show.addFlags(cmd)
	return cmd
}

// joinDemo publishes the built-in world on one new node, and plays it on another.
func (a *app) joinDemo(ctx context.Context, mesh *testnet.Mesh, options node.PlayOptions) (*node.Session, error) {
	host, err := mesh.Add(ctx, a.passingConfig())
	if err != nil {
		return nil, err
	}
	published, err := publishBuiltIn(ctx, host)
	if err != nil {
		return nil, err
	}
	player, err := mesh.Add(ctx, a.passingConfig())
	if err != nil {
		return nil, err
	}
	a.out.Say("Node %s published the plaza as\n  para://%s\nNode %s is joining it by that name.", host.ID(), published.Name, player.ID())
	return player.Play(ctx, published.Name, options)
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

func (a *app) showDemo(ctx context.Context, v *visit, show *showing, began time.Time) error {
	why := "No window was asked for"
	if !show.headless {
		why = "There is no display"
		if viewer.Available() {
			err := a.window(v, show, func() { a.out.Say("First frame after %.2f s.", time.Since(began).Seconds()) })
			if err == nil {
				return show.leave(ctx, v)
			}
			if !errors.Is(err, viewer.ErrNoDisplay) {
				return err
			}
			a.out.Fail(err)
		}
	}
	session, err := v.wait()
	if err != nil {
		return err
	}
	a.out.Say("%s, so the player walks a short tour.", why)
	touring, cancel := context.WithTimeout(v.playing, tourPatience)
	defer cancel()
	if err := tour.Walk(touring, session); err != nil && v.playing.Err() == nil {
		return fmt.Errorf("the tour did not finish: %w", err)
	}
	if show.length > 0 {
		<-v.playing.Done()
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
