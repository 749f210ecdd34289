package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
	"paranode/world"
	"paranode/world/ui"
)

const (
	// assetPatience is how long a screenshot waits for assets that are on their way.
	assetPatience = 10 * time.Second
	// closePatience is far longer than the slowest frame.
	closePatience = 10 * time.Second
)

// showing is the flags that say how a world is shown, and for how long.
type showing struct {
	headless, text, fullscreen, mute bool
	length                           span
	screenshot
	tape taping
	// edit is the folder that the editor saves to, under dev.
	edit string
	// menu is the window's, under demo.
	menu *viewer.Menu
}

func (s *showing) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.headless, "headless", false, "open no window")
	cmd.Flags().BoolVar(&s.fullscreen, "fullscreen", false, "start in full screen")
	cmd.Flags().BoolVar(&s.mute, "mute", false, "start with the sound off")
	cmd.Flags().Var(&s.length, "for", "leave after `D`, such as 5s")
	s.screenshot.addFlags(cmd)
	s.tape.addFlags(cmd)
}

func (a *app) window(v *visit, show *showing, firstFrame func()) error {
	// A graphics driver whose display has gone may hold the main goroutine for ever.
	closed := make(chan struct{})
	defer close(closed)
	defer context.AfterFunc(v.playing, func() {
		select {
		case <-closed:
		case <-time.After(closePatience):
			a.out.Fail(errors.New("the window will not close: its display or graphics driver has stopped answering"))
			os.Exit(exitFailed)
		}
	})()
	var editing func() bool
	if show.edit != "" {
		editing = func() bool { return ask(v, (*node.Session).Editing) }
	}
	return viewer.Run(v.playing, v, viewer.Config{
		Width: show.size.width, Height: show.size.height, Fullscreen: show.fullscreen, Mute: show.mute,
		Log: a.out.Logger(), FirstFrame: firstFrame, Editing: editing, Published: show.edit, Menu: show.menu,
	})
}

// leave ends a visit with its last view, or with why it could not join or stay.
func (s *showing) leave(ctx context.Context, v *visit) error {
	session, err := v.end()
	if err == nil {
		err = session.Err()
	}
	if err != nil {
		return err
	}
	return s.saveLastView(ctx, session)
}

func (s *showing) saveLastView(ctx context.Context, session *node.Session) error {
	if s.path == "" {
		return nil
	}
	// A window may have had the interface laid out for another size.
	session.Steer(world.Input{Devices: ui.Input{Display: s.display()}})
	ctx, cancel := context.WithTimeout(ctx, assetPatience)
	defer cancel()
	return s.save(session.Loaded(ctx))
}

func (a *app) playCommand() *cobra.Command {
	var show playing
	cmd := &cobra.Command{
		Use:   "play LINK",
		Short: "Join a world",
		Long: `Fetches the world at LINK and runs its main neuron here, in a sandbox.
print goes to stdout.

Walk with W, A, S and D, drag to turn the camera, and click things. Enter opens
a line to talk in, where /help lists the commands. Esc leaves, and F1 shows the
other keys.

With --text there is no window: commands such as look, go, say and use are read
from stdin. From a pipe each finishes before the next, and the end of the input
leaves, unless --for is given.

If the default home is busy, the next free player home beside it is used.`,
		Example: "  paranode play 'para://k51…?peer=/ip4/…'\n  paranode play 'para://k51…' --headless --for 5s --screenshot view.png\n" +
			"  echo 'say hello' | paranode play 'para://k51…' --text --nick Ann",
		Args: takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			link, err := a.link(args[0])
			if err != nil {
				return err
			}
			n, err := a.readyToPlay(ctx, &show)
			if err != nil {
				return err
			}
			return errors.Join(a.play(ctx, &show, nil, func(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
				return n.Play(ctx, link, options)
			}), n.Close())
		}),
	}
	show.addFlags(cmd)
	return cmd
}

// playing is the flags of the commands that play.
type playing struct {
	showing
	nick string
}

func (p *playing) addFlags(cmd *cobra.Command) {
	p.showing.addFlags(cmd)
	cmd.Flags().StringVar(&p.nick, "nick", "", "be called `NAME`, in talk and above your avatar")
	cmd.Flags().BoolVar(&p.text, "text", false, "play in the terminal, by commands on stdin")
}

// readyToPlay settles how the world will be shown, and starts the player's node.
func (a *app) readyToPlay(ctx context.Context, show *playing) (*node.Node, error) {
	if !show.headless && !show.text && !viewer.Available() {
		show.headless = true
		a.out.Say("There is no display, so the world is played without a window.")
	}
	a.out.Talking = show.text || show.headless
	a.restrainHeap()
	return a.playerNode(ctx)
}

// play shows what join joins. problem, unless nil, gives a notice that comes before the world's.
func (a *app) play(ctx context.Context, flags *playing, problem func() string, join joinFunc) (err error) {
	show := &flags.showing
	if err := show.tape.start(a); err != nil {
		return err
	}
	defer func() { err = show.tape.finish(err) }()
	v := startVisit(ctx, time.Duration(show.length), func(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
		options.Nick, options.Print, options.Display = flags.nick, a.out.Print, show.display()
		if options.Edit = show.edit; show.text {
			options.Print, options.Talk.Show, options.Talk.Describe = a.showPrinted, a.showLine, true
		} else if show.headless {
			// Stdout is the scripts' alone.
			options.Talk.Show = func(line node.Line) { a.out.SayProse(line.String()) }
		}
		return show.tape.of(join)(ctx, options)
	})
	v.problem = problem
	if show.text {
		a.playText(v, show)
	} else if show.headless {
		a.playHeadless(v, show)
	} else if err := a.window(v, show, nil); err != nil {
		_, _ = v.end() // how far the joining came no longer matters
		return fmt.Errorf("%w: --headless plays without one", err)
	}
	return show.leave(ctx, v)
}

func (a *app) playHeadless(v *visit, show *showing) {
	defer v.watch(a.out)()
	if _, err := v.wait(); err == nil && show.length == 0 {
		a.out.Hint("Playing until Ctrl-C.")
	}
	<-v.playing.Done()
}
