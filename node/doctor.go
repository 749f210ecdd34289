package node

import (
	"context"

	"paranode/node/internal/doctor"
)

// Diagnosis says whether a node can be reached, and what to do about each problem.
type Diagnosis = doctor.Report

// Doctor examines the node, which takes a few seconds. It first joins the mesh through
// peers, if any are given.
func (n *Node) Doctor(ctx context.Context, peers []string) (Diagnosis, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Diagnosis{}, err
	}
	defer done()
	return doctor.Examine(ctx, n.transport, doctor.Options{Local: n.cfg.Local || n.cfg.Network != nil, Bootstrap: peers}), ctx.Err()
}

// Doctor is Node.Doctor.
func (c Client) Doctor(ctx context.Context, peers []string) (Diagnosis, error) {
	return call[Diagnosis](ctx, c, "doctor", connectRequest{peers}, nil)
}
