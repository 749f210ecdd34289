package insight

import (
	"slices"

	"paranode/npl"
)

// addEdge takes one that the group at a place has counted.
func (d *drawing) addEdge(at Place, e countedEdge) {
	from, to := Spot{Place: at, Path: e.From}, Spot{Place: at, Path: e.To}
	other := &to
	if e.Incoming {
		other = &from
	}
	if e.World != "" {
		other.Place = Place{Node: e.Node, Group: e.Group}
		if e.Group != npl.PlayerGroup { // which is the same group wherever it has moved
			other.Node = d.service.nodeOf(npl.Endpoint{Namespace: e.World, Group: e.Group})
		}
		if e.World != d.world.id {
			other.World = e.World
		}
	}
	switch {
	case e.World != "":
		pair := [2]Spot{from, to}
		d.crossings[pair] = max(d.crossings[pair], e.Messages)
	case d.belongs(from) && d.belongs(to):
		d.network.Edges = append(d.network.Edges, Edge{from, to, e.Messages})
	}
}

// belongs says whether the release puts a script in that group, or the group has it as a
// library. One that has moved to another group leaves its old edges behind.
func (d *drawing) belongs(s Spot) bool {
	group, known := d.layout.groupOf[s.Path]
	return known && (group == s.Group || d.libraries[s])
}

// addCrossings adds the edges between groups that are shown, and from them the figures of
// the groups that are unseen.
func (d *drawing) addCrossings() {
	groups := map[Place]*Group{}
	for i := range d.network.Groups {
		g := &d.network.Groups[i]
		if groups[g.Place] = g; g.Unseen != "" && g.Node != "" && g.Node != d.service.self {
			for j := range g.Neurons {
				g.Neurons[j].Condition = Unknown
			}
		}
	}
	shown := func(s Spot) bool { return s.World != "" || groups[s.Place] != nil && d.belongs(s) }
	unseen := func(s Spot) *Neuron {
		g := groups[s.Place]
		if s.World != "" || g.Unseen == "" {
			return &Neuron{}
		}
		i, listed := slices.BinarySearchFunc(g.Neurons, s.Path, byPath)
		if !listed {
			g.Neurons = slices.Insert(g.Neurons, i, Neuron{Path: s.Path, Public: d.layout.ns.Manifest.IsPublic(s.Path), Condition: Unknown})
		}
		return &g.Neurons[i]
	}
	for pair, messages := range d.crossings {
		if from, to := pair[0], pair[1]; shown(from) && shown(to) {
			d.network.Edges = append(d.network.Edges, Edge{from, to, messages})
			unseen(from).Sent += messages
			unseen(to).Received += messages
		}
	}
}
