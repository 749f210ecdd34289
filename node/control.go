package node

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"paranode/assets"
	"paranode/node/internal/control"
	"paranode/node/internal/home"
)

// The requests of the control API, which docs/protocols.md describes.
type (
	connectRequest struct {
		Peers []string `json:"peers"`
	}
	publishRequest struct {
		Dir     string `json:"dir"`
		Replace bool   `json:"replace"`
	}
	sendRequest struct {
		Link    string          `json:"link"`
		Message json.RawMessage `json:"message"`
	}
	getRequest struct {
		Link string `json:"link"`
		Out  string `json:"out"`
	}
	linkRequest struct {
		Link string `json:"link"`
	}
	none struct{}
)

type progressFunc = func(assets.Progress)

var errRelativePath = errors.New("bad request: a path must be absolute, since the node has its own working folder")

func (n *Node) serveControl(context.Context) error {
	s, err := control.Listen(n.ctx, n.cfg.ControlPort, n.cfg.ControlTokenFile)
	if err != nil {
		return err
	}
	control.Handle(s, "status", func(context.Context, none, progressFunc) (Status, error) {
		return n.Status(), nil
	})
	handleRepeatable(n, s, "connect", func(ctx context.Context, r connectRequest, _ progressFunc) (none, error) {
		return none{}, n.Connect(ctx, r.Peers)
	})
	handleRepeatable(n, s, "publish", func(ctx context.Context, r publishRequest, progress progressFunc) (Publication, error) {
		if !filepath.IsAbs(r.Dir) {
			return Publication{}, errRelativePath
		}
		return n.Publish(ctx, r.Dir, PublishOptions{Replace: r.Replace, Progress: progress})
	})
	control.Stream(s, "develop", n.serveDevelop)
	control.Stream(s, "dis", n.serveDIS)
	handleRepeatable(n, s, "releases", func(_ context.Context, r worldRequest, _ progressFunc) ([]Release, error) {
		return n.releases(r)
	})
	control.Handle(s, "rollback", func(ctx context.Context, r rollbackRequest, _ progressFunc) (Publication, error) {
		return n.rollback(ctx, r)
	})
	control.Handle(s, "send", func(ctx context.Context, r sendRequest, _ progressFunc) (none, error) {
		return none{}, n.Send(ctx, r.Link, r.Message)
	})
	control.Handle(s, "ask", func(ctx context.Context, r sendRequest, _ progressFunc) (json.RawMessage, error) {
		return n.Ask(ctx, r.Link, r.Message)
	})
	handleRepeatable(n, s, "get", func(ctx context.Context, r getRequest, progress progressFunc) (Download, error) {
		if !filepath.IsAbs(r.Out) {
			return Download{}, errRelativePath
		}
		return n.Get(ctx, r.Link, r.Out, progress)
	})
	handleRepeatable(n, s, "pin", func(ctx context.Context, r linkRequest, progress progressFunc) (Version, error) {
		return n.Pin(ctx, r.Link, progress)
	})
	control.Handle(s, "unpin", func(ctx context.Context, r linkRequest, _ progressFunc) (Version, error) {
		return n.Unpin(ctx, r.Link)
	})
	handleRepeatable(n, s, "gc", func(ctx context.Context, r GCOptions, _ progressFunc) (Collection, error) {
		return n.GC(ctx, r)
	})
	handleRepeatable(n, s, "fsck", func(ctx context.Context, _ none, _ progressFunc) (Checkup, error) {
		return n.Fsck(ctx)
	})
	handleRepeatable(n, s, "ls", func(ctx context.Context, _ none, _ progressFunc) ([]NearbyWorld, error) {
		return n.Nearby(ctx)
	})
	handleRepeatable(n, s, "doctor", func(ctx context.Context, r connectRequest, _ progressFunc) (Diagnosis, error) {
		return n.Doctor(ctx, r.Peers)
	})
	n.handleBackups(s)
	n.serveGroups(s)
	n.servePrompt(s)
	n.serveInsight(s)
	n.serveDeploy(s)
	n.serveOntology(s)
	n.serveConsolePage(s)
	s.Get("/metrics", n.metricsHandler())
	s.Serve()
	n.control = s
	return n.home.SaveControl(home.Control{URL: s.URL, Token: s.Token})
}

// handleRepeatable adds an operation that the home's next node can do instead,
// if this one stops first.
func handleRepeatable[Request, Result any](n *Node, s *control.Server, name string, do func(context.Context, Request, progressFunc) (Result, error)) {
	control.Handle(s, name, func(ctx context.Context, request Request, progress progressFunc) (Result, error) {
		result, err := do(ctx, request, progress)
		if err != nil && n.ctx.Err() != nil {
			err = errStopping
		}
		return result, err
	})
}

// Console is the URL of the node's control API, on loopback. Requests need the
// token that is in the home's control.json. A node on a Config.Network has none.
func (n *Node) Console() string {
	if n.control == nil {
		return ""
	}
	return n.control.URL
}
