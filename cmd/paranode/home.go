package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"paranode/cmd/paranode/internal/console"
	"paranode/node"
	"paranode/npl"
)

const (
	homeVariable = "PARANODE_HOME"
	// homePatience covers a node that is starting or stopping, or one that
	// another short command is using.
	homePatience = 10 * time.Second
	homePoll     = 50 * time.Millisecond
	// shortCommand is longer than `status` keeps a home, as when a script polls for a
	// node that it has just started.
	shortCommand = time.Second
	// maxPlayerHomes is more windows than one machine can draw.
	maxPlayerHomes = 64
)

// homeDir gives the home, and whether the user chose it.
func (a *app) homeDir() (dir string, chosen bool, err error) {
	if dir = cmp.Or(a.home, os.Getenv(homeVariable)); dir != "" {
		return dir, true, nil
	}
	if dir, err = dataDir(); err != nil {
		return "", false, fmt.Errorf("cannot find your data folder: %w: give a home with --home", err)
	}
	return filepath.Join(dir, "paranode"), false, nil
}

func dataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	dir, err := os.UserHomeDir()
	return filepath.Join(dir, ".local", "share"), err
}

func (a *app) nodeConfig(home string) node.Config {
	return a.mesh.apply(a.reach.apply(a.blocks.apply(node.Config{Home: home, Local: a.local, NoLAN: a.noLAN, Port: int(a.port.value), Limits: a.limits(), Upload: int64(a.upload), Cache: int64(a.cache), Log: a.out.Logger(),
		ControlPort: int(a.controlPort.value), ControlTokenFile: a.tokenFile, ConsolePage: console.Page()})))
}

// passingConfig is for the many nodes of one command, which are not the home's. They
// take its budgets, and none of its ports or addresses.
func (a *app) passingConfig() node.Config {
	return node.Config{Limits: a.limits(), Upload: int64(a.upload), Cache: int64(a.cache), Log: a.out.Logger(), ConsolePage: console.Page()}
}

// lifetime says what becomes of a node that a command had to start.
type lifetime bool

const (
	justForThis  lifetime = false
	untilStopped lifetime = true
)

// withNode does a job through the home's running node, or else through one
// that it starts, which it passes as own.
func (a *app) withNode(ctx context.Context, life lifetime, job func(c node.Client, own *node.Node) error) error {
	home, _, err := a.homeDir()
	if err != nil {
		return err
	}
	cfg := a.nodeConfig(home)
	cfg.Transient, cfg.Examined = life == justForThis, a.examining
	for deadline := time.Now().Add(homePatience); ; {
		own, busy := node.New(ctx, cfg)
		if busy == nil {
			return errors.Join(job(node.Client{Home: home}, own), own.Close())
		}
		if !errors.Is(busy, node.ErrHomeBusy) {
			return busy
		}
		if err := a.checkRunningMesh(ctx, home); err != nil {
			return err
		}
		began := time.Now()
		if err := job(node.Client{Home: home}, nil); !errors.Is(err, node.ErrNoNode) {
			return err
		}
		// Time that the other node spent working is not time spent waiting for it.
		if deadline = deadline.Add(time.Since(began)); time.Now().After(deadline) {
			return busy
		}
		select {
		case <-time.After(homePoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// startInTurn starts a node, and gives a short command that has the home time to end.
func startInTurn(ctx context.Context, cfg node.Config) (*node.Node, error) {
	for deadline := time.Now().Add(shortCommand); ; {
		n, err := node.New(ctx, cfg)
		if !errors.Is(err, node.ErrHomeBusy) || time.Now().After(deadline) {
			return n, err
		}
		select {
		case <-time.After(homePoll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// playerNode starts a node in the home, or if the default one is busy in the
// first free one beside it.
func (a *app) playerNode(ctx context.Context) (*node.Node, error) {
	home, chosen, err := a.homeDir()
	if err != nil {
		return nil, err
	}
	n, err := node.New(ctx, a.nodeConfig(home))
	for player := 2; !chosen && errors.Is(err, node.ErrHomeBusy) && player <= maxPlayerHomes; player++ {
		var next node.Config
		if next, err = a.playerConfig(home, player); err != nil {
			return nil, err
		}
		if n, err = node.New(ctx, next); err == nil {
			a.out.Say("The home %s is in use, so this player uses %s.", home, next.Home)
			// The busy home's node knows the mesh, and may be the host.
			if status, err := (node.Client{Home: home}).Status(ctx); err == nil {
				_ = n.Connect(ctx, status.Addrs) // the link's peers may still do
			}
		}
	}
	return n, err
}

// link checks a link, and adds the bootstrap peers to its own: any one of them
// will do.
func (a *app) link(text string) (string, error) {
	link, err := npl.ParseLink(text)
	link.Peers = append(link.Peers, a.bootstrap...)
	return link.String(), err
}

// withLink is withNode for a short job on a link.
func (a *app) withLink(ctx context.Context, text string, job func(c node.Client, own *node.Node, link string) error) error {
	link, err := a.link(text)
	if err != nil {
		return err
	}
	return a.withNode(ctx, justForThis, func(c node.Client, own *node.Node) error { return job(c, own, link) })
}
