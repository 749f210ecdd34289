package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
)

// assetPatience is how long a screenshot waits for assets that are on their way.
const assetPatience = 10 * time.Second

// showing is the flags that say how a world is shown, and for how long.
type showing struct {
	headless bool
	length   span
	screenshot
}

func (s *showing) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.headless, "headless", false, "open no window")
	cmd.Flags().Var(&s.length, "for", "leave after `D`, such as 5s")
	s.screenshot.addFlags(cmd)
}

// limit gives a context that ends when the time to play is up.
func (s *showing) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.length == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(s.length))
}

func (s *showing) window(ctx context.Context, session *node.Session, firstFrame func()) error {
	return viewer.Run(ctx, session, viewer.Config{
		Title: terminal.Clean(session.Title()) + " - Paranode", Width: s.size.width, Height: s.size.height, FirstFrame: firstFrame,
	})
}

func (s *showing) saveLastView(ctx context.Context, session *node.Session) error {
	if s.path == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, assetPatience)
	defer cancel()
	return s.save(session.Loaded(ctx))
}

func (a *app) playCommand() *cobra.Command {
	var show showing
	var nick string
	cmd := &cobra.Command{
		Use:   "play LINK",
		Short: "Join a world",
		Long: `Fetches the world at LINK and runs its main neuron here, in a sandbox.
print goes to stdout.

Walk with W, A, S and D, drag to turn the camera, and click things. Esc leaves.
If the default home is busy, the next free player home beside it is used.`,
		Example: "  paranode play 'para://k51…?peer=/ip4/…'\n  paranode play 'para://k51…' --headless --for 5s --screenshot view.png",
		Args:    takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			link, err := a.link(args[0])
			if err != nil {
				return err
			}
			if !show.headless && !viewer.Available() {
				show.headless = true
				a.out.Say("There is no display, so the world is played without a window.")
			}
			a.restrainHeap()
			n, err := a.playerNode(ctx)
			if err != nil {
				return err
			}
			return errors.Join(a.play(ctx, n, link, nick, &show), n.Close())
		}),
	}
	show.addFlags(cmd)
	cmd.Flags().StringVar(&nick, "nick", "", "show `NAME` above your avatar")
	return cmd
}

func (a *app) play(ctx context.Context, n *node.Node, link, nick string, show *showing) error {
	bar := a.out.Progress("Joining")
	session, err := n.Play(ctx, link, node.PlayOptions{Nick: nick, Print: a.out.Print, Progress: func(j node.Joining) { bar.Update(j.Progress) }})
	bar.End()
	if err != nil {
		return err
	}
	playing, cancel := show.limit(ctx)
	defer cancel()
	if !show.headless {
		if err := show.window(playing, session, nil); err != nil {
			return fmt.Errorf("%w: --headless plays without one", err)
		}
	} else {
		if show.length == 0 {
			a.out.Hint("Playing until Ctrl-C.")
		}
		<-playing.Done()
	}
	return show.saveLastView(ctx, session)
}
