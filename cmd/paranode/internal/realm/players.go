package realm

import (
	"context"
	"path/filepath"

	"paranode/cmd/paranode/internal/adventurer"
	"paranode/examples/parallel"
	"paranode/node"
)

// playersDir has the players' homes, among which person is the name of the human's.
const playersDir, person = "players", "you"

// botSight, in metres, reaches across the largest room, and has a neighbour ready at a gallop.
const botSight = 32

type player struct {
	node *node.Node
	// session is the latest, and nil until there is one.
	session *node.Session
	nick    string
}

// Join starts the person's node, who enters the village by its name alone. The home is the
// same under any nickname. The bot does nothing unless it is told to.
func (r *Realm) Join(ctx context.Context, options node.PlayOptions) (*adventurer.Bot, error) {
	return r.join(ctx, person, options)
}

// JoinBot is Join for one of the others, who has a home by nickname. If it is here already,
// its node is stopped first.
func (r *Realm) JoinBot(ctx context.Context, nick string) (*adventurer.Bot, error) {
	return r.join(ctx, nick, node.PlayOptions{Nick: nick, Sight: botSight})
}

func (r *Realm) join(ctx context.Context, home string, options node.PlayOptions) (_ *adventurer.Bot, err error) {
	r.mu.Lock()
	former := r.players[home]
	r.mu.Unlock()
	p := player{nick: options.Nick}
	if former == nil {
		p.node, err = r.addNode(ctx, filepath.Join(playersDir, home))
	} else {
		p.node, err = r.mesh.Restart(ctx, former.node)
	}
	if err != nil {
		return nil, err
	}
	bot, err := adventurer.Join(options, r.names, func(options node.PlayOptions) (*node.Session, error) {
		return p.node.Play(ctx, r.names[parallel.Village], options)
	})
	if err == nil {
		p.session = bot.Session()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.players[home] = &p; former == nil {
		r.order = append(r.order, home)
	}
	return bot, err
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
