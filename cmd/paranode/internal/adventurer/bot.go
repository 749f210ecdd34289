// Package adventurer plays Parallel World as a person at a terminal does: it reads what
// `look` says and what others shout, and gives text commands and keys. It makes no call
// into a script, and keeps no plan but what the screen tells it, so it can begin from any
// saved game, and tries again whatever has not worked.
package adventurer

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"paranode/node"
	"paranode/world"
	"paranode/world/ui"
)

const (
	// glance is the pause before the bot looks again.
	glance = 250 * time.Millisecond
	// errand ends a walk, so that the bot sees what has changed on the way.
	errand = 15 * time.Second
	// diaryLines are enough to see where it got stuck.
	diaryLines = 150
)

// Bot is one player. One goroutine steers it.
type Bot struct {
	session *node.Session
	nick    string
	// names gives each world's by its short one.
	names map[string]string
	luck  *rand.Rand
	began time.Time
	// step is the last that the screen has shown.
	step Step
	chat conversation
	// called and greeted are when it last did.
	called, greeted time.Time

	mu sync.Mutex
	// answer is that of the last command, and failed says that it is an error.
	answer []string
	failed bool
	// plea is the last call for help that has yet to be answered.
	plea  string
	diary []string
}

// Join makes a bot of the session that play starts. Its nickname seeds its choices. Until it
// is given something to do it only listens, so a person can have the session.
func Join(options node.PlayOptions, names map[string]string, play func(node.PlayOptions) (*node.Session, error)) (_ *Bot, err error) {
	var seed [32]byte
	copy(seed[:], options.Nick)
	b := &Bot{nick: options.Nick, names: names, chat: conversation{bought: map[string]bool{}}, luck: rand.New(rand.NewChaCha8(seed)), began: time.Now()}
	show := options.Talk.Show
	options.Talk.Show = func(line node.Line) {
		if b.hear(line); show != nil {
			show(line)
		}
	}
	if b.session, err = play(options); err != nil {
		return nil, fmt.Errorf("%s cannot join: %w", b.nick, err)
	}
	return b, nil
}

// Session is what the bot plays.
func (b *Bot) Session() *node.Session { return b.session }

// Diary is what the bot has lately done and been told, and its last look.
func (b *Bot) Diary() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Join(b.diary, "\n")
}

func (b *Bot) note(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.diary = append(b.diary, fmt.Sprintf("%6.1f %s", time.Since(b.began).Seconds(), text))
	b.diary = slices.Delete(b.diary, 0, max(0, len(b.diary)-diaryLines))
}

func (b *Bot) hear(line node.Line) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch line.Kind {
	case node.InfoLine, node.ErrorLine:
		// News comes between commands too, and for as long as the bot is left idle.
		b.answer, b.failed = append(b.answer[max(0, len(b.answer)-diaryLines):], line.Text), b.failed || line.Kind == node.ErrorLine
	case node.ShoutLine:
		if line.From.Nick != b.nick && strings.Contains(line.Text, "plate") {
			b.plea = line.Text
		}
	}
}

// ask runs a command to its end, or for as long as an errand may take.
func (b *Bot) ask(ctx context.Context, command string) (answer []string, ok bool) {
	b.mu.Lock()
	b.answer, b.failed = nil, false
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, errand)
	defer cancel()
	select {
	case <-b.session.Command(command):
	case <-ctx.Done():
		b.session.Command("stop")
		return nil, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.answer), !b.failed
}

// do gives a command, and reports whether it has worked.
func (b *Bot) do(ctx context.Context, format string, args ...any) bool {
	command := fmt.Sprintf(format, args...)
	answer, ok := b.ask(ctx, command)
	b.note(command + ": " + strings.Join(answer, " "))
	return ok
}

// tap presses a key and lets it go.
func (b *Bot) tap(key ui.Key) {
	b.note("key " + string(key))
	b.session.Steer(world.Input{Devices: ui.Input{Strokes: []ui.Stroke{{Kind: ui.Press, Key: key}, {Kind: ui.Release, Key: key}}}})
}

// rest reports whether there is still a game to play afterwards.
func (b *Bot) rest(ctx context.Context, length time.Duration) bool {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
	case <-b.session.Done():
	}
	return false
}

// play acts on what it sees, again and again, until act reports that it is done.
func (b *Bot) play(ctx context.Context, act func(View) (done bool)) error {
	var last View
	for b.rest(ctx, glance) {
		if last = b.Look(ctx); last.World != "" && act(last) {
			return nil
		}
	}
	b.note("last seen:\n" + strings.Join(last.lines, "\n"))
	if err := b.session.Err(); err != nil {
		return fmt.Errorf("%s is out of the world: %w", b.nick, err)
	}
	return fmt.Errorf("%s has stopped at the step %q: %w", b.nick, b.step, cmp.Or(ctx.Err(), context.Canceled))
}
