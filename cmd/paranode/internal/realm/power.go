package realm

import (
	"context"
	"slices"

	"paranode/examples/parallel"
	"paranode/node"
)

// power is the state of the village's own host.
type power struct{ off, switching bool }

// Role is what a node is doing.
type Role uint8

// The roles.
const (
	Waiting Role = iota
	Hosting
	StandingBy
	Off
	Playing
	Bot
)

// Node is a line of a Survey.
type Node struct {
	// Name is a world's for the node that publishes it, "standby", or a player's nickname.
	Name string
	Peer string
	Role Role
	// World is what it hosts, stands by for or is in.
	World string
}

// Survey is how the realm stands.
type Survey struct {
	Nodes []Node
	// Off says that the village's own host is, and Ready that Switch would act.
	Off, Ready bool
}

// VillageHost is the name of the node that runs the village's group, or "".
func (s Survey) VillageHost() string {
	if at := slices.IndexFunc(s.Nodes, func(n Node) bool { return n.Role == Hosting && n.World == parallel.Village }); at >= 0 {
		return s.Nodes[at].Name
	}
	return ""
}

// Survey asks each node what it does.
func (r *Realm) Survey() Survey {
	r.mu.Lock()
	now, order := r.power, slices.Clone(r.order)
	r.mu.Unlock()
	s := Survey{Off: now.off}
	for _, name := range hostNames {
		line := Node{Name: name, Peer: r.host(name).ID(), Role: Off, World: name}
		if name == standby {
			line.World = parallel.Village
		}
		if name != parallel.Village || !now.off {
			line.Role = roleIn(r.host(name), r.names[line.World])
		}
		// Until the standby has a copy, the village would stop with its host.
		s.Ready = s.Ready || !now.switching && (now.off || name == standby && line.Role != Waiting)
		s.Nodes = append(s.Nodes, line)
	}
	for _, home := range order {
		s.Nodes = append(s.Nodes, r.surveyPlayer(home))
	}
	return s
}

func roleIn(n *node.Node, name string) Role {
	for _, ns := range n.Status().Namespaces {
		if ns.Name == name && len(ns.Groups) > 0 {
			return Hosting
		} else if ns.Name == name && len(ns.Standby) > 0 {
			return StandingBy
		}
	}
	return Waiting
}

func (r *Realm) surveyPlayer(home string) Node {
	r.mu.Lock()
	p := r.players[home]
	r.mu.Unlock()
	line := Node{Name: p.nick, Peer: p.node.ID(), Role: Playing}
	if home != person {
		line.Role = Bot
	}
	for world, name := range r.names {
		if p.session != nil && p.session.World() == name {
			line.World = world
		}
	}
	return line
}

// Switch kills the village's own host, with no handover, or starts it again from what it
// had on its disk. It returns at once, and does nothing while a switch is under way.
func (r *Realm) Switch() {
	r.mu.Lock()
	was, host := r.power, r.hosts[parallel.Village]
	r.power.switching = true
	r.mu.Unlock()
	if was.switching {
		return
	}
	r.spawn(func(ctx context.Context) (err error) {
		next := host
		if was.off {
			next, err = r.mesh.Restart(ctx, host)
		} else {
			err = r.mesh.Kill(host)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.power = (power{off: !was.off || err != nil}); next != nil {
			r.hosts[parallel.Village] = next
		}
		return err
	})
}
