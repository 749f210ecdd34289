package insight

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/npl"
)

// NetworkRequest names a world.
type NetworkRequest struct {
	World string `json:"world"`
}

// Network gives a world's groups, with the figures of those that this node may look into.
func (s *Service) Network(ctx context.Context, r NetworkRequest) (Network, error) {
	w, l, err := s.open(ctx, r.World)
	if err != nil {
		return Network{}, err
	}
	words := s.gather(ctx, w, l)
	d := newDrawing(s, w, l)
	for _, hosted := range l.ns.Manifest.Groups {
		at := s.locate(w, Place{Group: hosted.Name})
		d.addHosted(at, hosted.Roaming, words[at.Node].about(at.Group, s.hidden(w, at)))
	}
	d.addPlayers(words[s.self])
	s.mu.Lock()
	w.players = d.players
	s.mu.Unlock()
	return d.finish(), nil
}

// word is one node's on all of a world's groups that it runs.
type word struct {
	groups []report
	stale  bool
	err    error
}

func (s *Service) gather(ctx context.Context, w *world, l *layout) map[string]word {
	nodes := append(s.otherHosts(w, l), s.self)
	words := make([]word, len(nodes))
	var asking sync.WaitGroup
	for i, node := range nodes {
		ask := func(ctx context.Context, _ answer) (answer, error) {
			return s.ask(ctx, w, node, request{Purpose: forFigures})
		}
		asking.Go(func() {
			var a answer
			if node == s.self {
				a, words[i].err = ask(ctx, a)
			} else {
				a, words[i].stale, words[i].err = s.poll(ctx, w, pollKey{node, forFigures}, ask)
			}
			words[i].groups = a.Groups
		})
	}
	asking.Wait()
	byNode := map[string]word{}
	for i, node := range nodes {
		byNode[node] = words[i]
	}
	return byNode
}

func (w word) about(group string, hidden error) report {
	i := slices.IndexFunc(w.groups, func(r report) bool { return r.Group == group })
	if err := cmp.Or(hidden, w.err); err != nil || i < 0 {
		return report{Unseen: cmp.Or(err, errNotRunning).Error()}
	}
	r := w.groups[i]
	r.Stale = r.Stale || w.stale
	return r
}

// drawing puts reports together.
type drawing struct {
	service *Service
	world   *world
	layout  *layout
	network Network
	nicks   map[string]string
	players []player
	// crossings are between groups, whose ends may both have counted them.
	crossings map[[2]Spot]int64
	// libraries are scripts that a group not their own has loaded.
	libraries map[Spot]bool
}

func newDrawing(s *Service, w *world, l *layout) *drawing {
	return &drawing{service: s, world: w, layout: l, nicks: map[string]string{s.self: ""}, crossings: map[[2]Spot]int64{}, libraries: map[Spot]bool{},
		network: Network{World: w.id, Time: time.Now(), Edges: []Edge{}}}
}

func (d *drawing) addNode(id, nick string) {
	if id != "" {
		d.nicks[id] = cmp.Or(d.nicks[id], nick)
	}
}

func (d *drawing) addHosted(at Place, roaming bool, r report) {
	placement := d.service.cfg.Hosts.Charter(d.world.id).Placement(at.Group)
	for _, named := range placement.Named {
		d.addNode(named.String(), "")
	}
	for _, standby := range r.Standbys {
		d.addNode(standby, "")
	}
	g := d.addGroup(at, r)
	host, _ := peer.Decode(at.Node) // none is not named either
	g.Roaming, g.Standbys = roaming, r.Standbys
	g.Untrusted = at.Node != d.service.self && at.Node != "" && host != placement.Publisher && !placement.Names(host)
}

func (d *drawing) addGroup(at Place, r report) *Group {
	g := Group{Place: at, Unseen: r.Unseen, Stale: r.Stale, Memory: r.Memory, Neurons: append([]Neuron{}, d.layout.scripts[at.Group]...)}
	scripts := len(g.Neurons)
	for _, n := range r.Neurons {
		// Whatever a host says, only the release's own scripts are shown.
		if i, own := slices.BinarySearchFunc(g.Neurons[:scripts], n.Path, byPath); own {
			n.Public = g.Neurons[i].Public
			g.Neurons[i] = n
		} else if _, exists := d.layout.groupOf[n.Path]; exists && n.Condition == Library && !d.libraries[Spot{Place: at, Path: n.Path}] {
			d.libraries[Spot{Place: at, Path: n.Path}] = true
			g.Neurons = append(g.Neurons, n)
		}
	}
	for _, e := range r.Edges {
		d.addEdge(at, e)
	}
	d.addNode(at.Node, "")
	d.players = append(d.players, r.Players...)
	d.network.Groups = append(d.network.Groups, g)
	return &d.network.Groups[len(d.network.Groups)-1]
}

func byPath(n Neuron, path string) int { return cmp.Compare(n.Path, path) }

// addPlayers gives every player a group, and one with no node if this node does not play.
func (d *drawing) addPlayers(here word) {
	self := d.service.self
	own, at := here.about(npl.PlayerGroup, nil), Place{}
	for _, r := range here.groups {
		// A world with no hosted group has its roster in one that is not shown.
		if d.players = append(d.players, r.Players...); r.Group == npl.PlayerGroup {
			at.Node = self
		}
	}
	if at.Node == "" {
		own.Unseen = "this node is not playing"
	}
	d.addGroup(at, own)
	slices.SortStableFunc(d.players, func(a, b player) int { return cmp.Compare(a.Node, b.Node) })
	d.players = slices.CompactFunc(d.players, func(a, b player) bool { return a.Node == b.Node })
	shown := 0
	for _, p := range d.players {
		switch {
		case p.Node == self || p.Node == "":
			d.addNode(p.Node, p.Nick)
		case shown == maxPlayers:
			d.network.OmittedPlayers++
		default:
			shown++
			d.addNode(p.Node, p.Nick)
			d.network.Groups = append(d.network.Groups, Group{Place: Place{Node: p.Node}, Unseen: errPlayer.Error(), Neurons: []Neuron{}})
		}
	}
}

func (d *drawing) finish() Network {
	d.addCrossings()
	for _, id := range slices.Sorted(maps.Keys(d.nicks)) {
		d.network.Nodes = append(d.network.Nodes, Node{ID: id, Nick: d.nicks[id], Self: id == d.service.self})
	}
	return d.network
}
