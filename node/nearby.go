package node

import (
	"cmp"
	"context"
	"slices"

	"paranode/node/internal/catalog"
	"paranode/node/internal/lan"
	"paranode/npl"
)

// NearbyWorld is a world that a node on the LAN publishes or pins. Its title and
// players are that node's word.
type NearbyWorld struct {
	// Title is the manifest's name.
	Title string `json:"title"`
	// Name is the namespace: a name, or a release's CID.
	Name string `json:"name"`
	Link string `json:"link"`
	// Players counts those connected to its host, if that is on the LAN.
	Players int `json:"players"`
	// Dev says that it is a folder under `paranode dev`.
	Dev bool `json:"dev"`
}

// Nearby lists the worlds on the LAN, this node's too, by title.
func (n *Node) Nearby(ctx context.Context) ([]NearbyWorld, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	own := lan.Offer{Worlds: n.offered(ctx)}
	if addrs := n.transport.LinkAddrs(); len(addrs) > 0 {
		own.Addr = addrs[0]
	}
	return mergeOffers(append([]lan.Offer{own}, n.transport.LAN.Offers(ctx)...)), ctx.Err()
}

// Nearby is Node.Nearby.
func (c Client) Nearby(ctx context.Context) ([]NearbyWorld, error) {
	return call[[]NearbyWorld](ctx, c, "ls", none{}, nil)
}

// offered is what the LAN may know: not what is only played, nor any folder's path.
func (n *Node) offered(ctx context.Context) (worlds []lan.World) {
	for _, known := range n.catalog.All() {
		if n.cfg.Transient || !n.keeps(known.ID) || !known.Held.Defined() || len(worlds) == lan.MaxWorlds {
			continue
		}
		key, own := n.keyOf(known.ID)
		world := lan.World{Namespace: known.ID, Dev: own && isDevKey(key), Players: n.board.Players(known.ID)}
		if files, err := n.catalog.Release(ctx, known.Held); err == nil {
			if ns, err := (&catalog.Edition{ID: known.ID, Release: files}).Namespace(ctx); err == nil {
				world.Title = ns.Manifest.Name
			}
		}
		if own && !world.Dev {
			world.Title = cmp.Or(world.Title, key.Label)
		}
		worlds = append(worlds, world)
	}
	return worlds
}

// mergeOffers gives each world once, with a link through the first few nodes that have it.
func mergeOffers(offers []lan.Offer) (worlds []NearbyWorld) {
	const linkPeers = 3
	type entry struct {
		lan.World
		peers []string
	}
	merged := map[string]entry{}
	for _, offer := range offers {
		for _, world := range offer.Worlds {
			// A stranger's text must not add a path or peers to the link.
			if link, err := npl.ParseLink("para://" + world.Namespace); err != nil || link.Namespace != world.Namespace {
				continue
			}
			e := merged[world.Namespace]
			e.Title, e.Players, e.Dev = cmp.Or(e.Title, world.Title), max(e.Players, world.Players), e.Dev || world.Dev
			if offer.Addr != "" && len(e.peers) < linkPeers && !slices.Contains(e.peers, offer.Addr) {
				e.peers = append(e.peers, offer.Addr)
			}
			merged[world.Namespace] = e
		}
	}
	for name, e := range merged {
		link := npl.Link{Namespace: name, Peers: e.peers}
		worlds = append(worlds, NearbyWorld{Title: e.Title, Name: name, Link: link.String(), Players: e.Players, Dev: e.Dev})
	}
	slices.SortFunc(worlds, func(a, b NearbyWorld) int { return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.Name, b.Name)) })
	return worlds
}
