package node

import (
	"context"
	"encoding/json"

	"paranode/node/internal/control"
)

type groupRequest struct {
	Link  string `json:"link"`
	Group string `json:"group"`
	Fork  string `json:"fork,omitempty"`
	To    string `json:"to,omitempty"`
	Force bool   `json:"force,omitempty"`
}

func (n *Node) serveGroups(s *control.Server) {
	handleRepeatable(n, s, "groups", func(ctx context.Context, r linkRequest, _ progressFunc) ([]GroupStatus, error) {
		return n.Groups(ctx, r.Link)
	})
	handleRepeatable(n, s, "state", func(ctx context.Context, r groupRequest, _ progressFunc) (json.RawMessage, error) {
		return n.State(ctx, r.Link, r.Group, r.Fork)
	})
	control.Handle(s, "move", func(ctx context.Context, r groupRequest, _ progressFunc) (GroupStatus, error) {
		return n.Move(ctx, r.Link, r.Group, r.To, MoveOptions{Force: r.Force})
	})
	control.Handle(s, "restore", func(ctx context.Context, r groupRequest, _ progressFunc) (GroupStatus, error) {
		return n.Restore(ctx, r.Link, r.Group, r.Fork)
	})
}

// Groups is Node.Groups.
func (c Client) Groups(ctx context.Context, link string) ([]GroupStatus, error) {
	return call[[]GroupStatus](ctx, c, "groups", linkRequest{link}, nil)
}

// State is Node.State.
func (c Client) State(ctx context.Context, link, group, fork string) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, "state", groupRequest{Link: link, Group: group, Fork: fork}, nil)
}

// Move is Node.Move.
func (c Client) Move(ctx context.Context, link, group, to string, options MoveOptions) (GroupStatus, error) {
	return call[GroupStatus](ctx, c, "move", groupRequest{Link: link, Group: group, To: to, Force: options.Force}, nil)
}

// Restore is Node.Restore.
func (c Client) Restore(ctx context.Context, link, group, fork string) (GroupStatus, error) {
	return call[GroupStatus](ctx, c, "restore", groupRequest{Link: link, Group: group, Fork: fork}, nil)
}
