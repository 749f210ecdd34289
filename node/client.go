package node

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"

	"paranode/assets"
	"paranode/node/internal/control"
	"paranode/node/internal/home"
	"paranode/npl"
)

// ErrNoNode is a Client's error if the home has no node, or its node went before
// it had finished a request that can safely be made again.
var ErrNoNode = control.ErrUnavailable

// Client works through the node that is running in a home, in any process of
// the same user. Its methods do what a Node's do, but errors keep only their text.
type Client struct {
	Home string
}

func (c Client) control() (home.Control, error) {
	at, err := home.ReadControl(c.Home)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNoNode
	}
	return at, err
}

func call[Result, Request any](ctx context.Context, c Client, name string, request Request, progress progressFunc) (result Result, err error) {
	at, err := c.control()
	if err != nil {
		return result, err
	}
	return control.Call[Request, Result](ctx, at.URL, at.Token, name, request, progress)
}

// Status is Node.Status.
func (c Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, "status", none{}, nil)
}

// Connect is Node.Connect.
func (c Client) Connect(ctx context.Context, peers []string) error {
	_, err := call[none](ctx, c, "connect", connectRequest{peers}, nil)
	return err
}

// Publish is Node.Publish.
func (c Client) Publish(ctx context.Context, dir string, options PublishOptions) (Publication, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Publication{}, err
	}
	return call[Publication](ctx, c, "publish", publishRequest{dir, options.Replace}, options.Progress)
}

// Send is Node.Send.
func (c Client) Send(ctx context.Context, link string, message json.RawMessage) error {
	_, err := callWithMessage[none](ctx, c, "send", link, message)
	return err
}

// Ask is Node.Ask.
func (c Client) Ask(ctx context.Context, link string, message json.RawMessage) (json.RawMessage, error) {
	return callWithMessage[json.RawMessage](ctx, c, "ask", link, message)
}

func callWithMessage[Result any](ctx context.Context, c Client, name, link string, message []byte) (result Result, err error) {
	// Bad JSON would spoil the whole request, and the error with it.
	body, err := npl.BodyFromJSON(message)
	if err == nil {
		message, err = npl.BodyToJSON(body)
	}
	if err != nil {
		return result, err
	}
	return call[Result](ctx, c, name, sendRequest{link, message}, nil)
}

// Get is Node.Get.
func (c Client) Get(ctx context.Context, link, out string, progress func(assets.Progress)) (Download, error) {
	out, err := filepath.Abs(out)
	if err != nil {
		return Download{}, err
	}
	return call[Download](ctx, c, "get", getRequest{link, out}, progress)
}

// GC is Node.GC.
func (c Client) GC(ctx context.Context, options GCOptions) (Collection, error) {
	return call[Collection](ctx, c, "gc", options, nil)
}

// Fsck is Node.Fsck.
func (c Client) Fsck(ctx context.Context) (Checkup, error) {
	return call[Checkup](ctx, c, "fsck", none{}, nil)
}

// Pin is Node.Pin.
func (c Client) Pin(ctx context.Context, link string, progress func(assets.Progress)) (Version, error) {
	return call[Version](ctx, c, "pin", linkRequest{link}, progress)
}

// Unpin is Node.Unpin.
func (c Client) Unpin(ctx context.Context, link string) (Version, error) {
	return call[Version](ctx, c, "unpin", linkRequest{link}, nil)
}
