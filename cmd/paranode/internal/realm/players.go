package realm

import (
	"context"
	"path/filepath"

	"paranode/cmd/paranode/internal/adventurer"
	"paranode/examples/parallel"
	"paranode/node"
)

// playersDir has a home for each nickname.
const playersDir = "players"

type player struct {
	node *node.Node
	// session is the latest, and nil until there is one.
	session *node.Session
	bot     bool
}

// Join starts a node for a player, who enters the village by its name alone. A nickname
// that has been here before has its home again, and its former node is stopped first.
func (r *Realm) Join(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
	return r.join(ctx, options, false)
}

func (r *Realm) join(ctx context.Context, options node.PlayOptions, bot bool) (_ *node.Session, err error) {
	r.mu.Lock()
	former := r.players[options.Nick]
	r.mu.Unlock()
	p := player{bot: bot}
	if former == nil {
		p.node, err = r.addNode(ctx, filepath.Join(playersDir, options.Nick))
	} else {
		p.node, err = r.mesh.Restart(ctx, former.node)
	}
	if err != nil {
		return nil, err
	}
	p.session, err = p.node.Play(ctx, r.names[parallel.Village], options)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.players[options.Nick] = &p; former == nil {
		r.order = append(r.order, options.Nick)
	}
	return p.session, err
}

// JoinBot is Join for a player that a program steers.
func (r *Realm) JoinBot(ctx context.Context, nick string) (*adventurer.Bot, error) {
	return adventurer.Join(nick, r.names, func(options node.PlayOptions) (*node.Session, error) {
		return r.join(ctx, options, true)
	})
}

// Populate has bots join one by one, and play until Close: Sable goes ahead to the dungeon
// to help with its plates, and the others stay in the village.
func (r *Realm) Populate() {
	r.spawn(func(ctx context.Context) error {
		for _, role := range []struct {
			nick string
			play func(*adventurer.Bot, context.Context) error
		}{{"Odo", (*adventurer.Bot).Loiter}, {"Mab", (*adventurer.Bot).Loiter}, {"Sable", (*adventurer.Bot).Help}} {
			bot, err := r.JoinBot(ctx, role.nick)
			if err != nil {
				return err
			}
			r.spawn(func(ctx context.Context) error { return role.play(bot, ctx) })
		}
		return nil
	})
}
