package testnet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"paranode/node"
)

// AddBots starts more nodes, each with a player in the world who walks about, uses what
// it sees and talks, by the commands of `play --text`. They join in the background and
// play until Close. The seed chooses what they do.
func (m *Mesh) AddBots(ctx context.Context, link string, count int, seed uint64) error {
	if count < 0 || count > MaxNodes {
		return fmt.Errorf("cannot add %d bots: give from 0 to %d", count, MaxNodes)
	}
	members := m.newMembers(botName, count, m.usual)
	for _, p := range members {
		p.bot = &bot{name: p.name, link: link, seed: seed, journal: &m.journal}
	}
	return m.admit(ctx, members)
}

// bot is a player who comes back whenever it is out of its world.
type bot struct {
	name, link string
	seed       uint64
	journal    *journal
}

func (b *bot) play(ctx context.Context, n *node.Node) {
	var stream uint64
	for _, letter := range b.name {
		stream = stream<<8 | uint64(letter)
	}
	luck := rand.New(rand.NewPCG(b.seed, stream))
	for again := true; again; again = wait(ctx, rejoinPause) {
		if err := b.visit(ctx, n, luck); err != nil && ctx.Err() == nil {
			b.journal.fail(b.name, err.Error())
		}
	}
}

func (b *bot) visit(ctx context.Context, n *node.Node, luck *rand.Rand) (err error) {
	began := time.Now()
	joining, cancel := context.WithTimeout(ctx, joinPatience)
	defer cancel()
	v := &visit{bot: b, luck: luck}
	v.session, err = n.Play(joining, b.link, node.PlayOptions{Nick: b.name, Talk: node.TalkOptions{Show: v.hear}})
	if err == nil {
		defer v.session.Close()
		for v.session.Snapshot() == nil && err == nil {
			if !wait(joining, firstFramePoll) {
				err = joining.Err()
			}
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %v", joinPatience)
	}
	if err != nil {
		return fmt.Errorf("cannot join: %w", err)
	}
	b.journal.time(&b.journal.joins, time.Since(began))
	for world := v.session.World(); wait(ctx, time.Duration(luck.Int64N(int64(maxRest)))); v.act(ctx, world) {
		select {
		case <-v.session.Done():
			return fmt.Errorf("is out of the world: %w", v.session.Err())
		default:
		}
	}
	return nil
}
