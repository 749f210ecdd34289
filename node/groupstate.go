package node

import (
	"context"

	"paranode/node/internal/ledger"
)

// groupState is a hosted group's state as this node has it.
type groupState struct {
	Group   string
	Mark    ledger.Mark
	Records ledger.Records
}

// groupStates gives those of a name's groups of which this node has any. A running
// group's is as of now.
func (n *Node) groupStates(id string) (states []groupState, err error) {
	for _, group := range n.hosts.Charter(id).Groups() {
		state, err := n.groupState(id, group)
		if err != nil {
			return nil, err
		}
		if len(state.Records) > 0 {
			states = append(states, state)
		}
	}
	return states, nil
}

func (n *Node) groupState(id, group string) (groupState, error) {
	n.checkpointNow(id, group)
	state := groupState{Group: group}
	return state, n.keeper.Inspect(id, group, func(l *ledger.Ledger) (err error) {
		state.Mark = l.Head()
		state.Records, err = l.Read()
		return err
	})
}

// importState makes a state its group's, or a fork if the group has one already.
func (n *Node) importState(ctx context.Context, id string, state groupState) (fork string, err error) {
	n.checkpointNow(id, state.Group) // or a state exported a moment ago would pass for the present one
	return n.keeper.Import(ctx, id, state.Group, state.Mark, state.Records)
}

// checkpointNow brings the ledger of a group up to date, if that runs here.
func (n *Node) checkpointNow(id, group string) {
	if w := n.hostedWorld(id); w != nil {
		for _, g := range w.running() {
			if g.name == group {
				g.running.Checkpoint()
			}
		}
	}
}
